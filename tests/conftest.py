import os
import sys

import pytest

from analogyzoo import train
from analogyzoo.cli import main
from support import ROOT, tiny_recipe


def pytest_configure(config):
    if config.option.markexpr != "gpu":  # the other tests expect the CPU's exact arithmetic
        os.environ["ANALOGYZOO_DEVICE"] = "cpu"


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANALOGYZOO_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache for one test."""
    monkeypatch.setenv("ANALOGYZOO_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def real_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs samples of the official data sets, which are not part of this repository")
    return folder


@pytest.fixture(scope="session")
def raven_model(tmp_path_factory):
    return train(tiny_recipe(), tmp_path_factory.mktemp("models") / "tiny-raven")


@pytest.fixture(scope="session")
def kiva_model(tmp_path_factory):
    return train(tiny_recipe(benchmark="kiva-synth"), tmp_path_factory.mktemp("models") / "tiny-kiva")


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command in this process, and gives its exit status, standard output and standard error."""

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["analogyzoo", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run

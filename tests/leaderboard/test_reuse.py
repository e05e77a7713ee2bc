"""Caches are reused exactly when the result would be the same."""

import json
import sys

import pytest

from analogyzoo import Registry, ZooError, build_leaderboard, evaluate
from analogyzoo.base import code
from analogyzoo.datatools import clear_cache
from analogyzoo.recipe import load_benchmark
from analogyzoo.recipe.identity import training_code
from support import tiny_recipe, to_file, write_custom, write_raven

READER = """
from analogyzoo.data import Entry, FileBenchmark, Puzzle, open_images, read_index
from analogyzoo.plugin import FileOptions, Task, hookimpl

from my_helper import OFFSET


class Mine(FileOptions):
    implementation = "my_reader:Reader"
    task = Task(2, 2, 3)
    name: str = "mine"
    shift: int = 0


class Reader(FileBenchmark):
    expected = "index.csv"

    def find(self):
        for row in read_index(self.source.read_one("index.csv"), "index.csv").values():
            yield Entry(row["id"], "test", tuple(cell for cell in row.values() if cell.endswith(".png")))

    def parse(self, entry, contents):
        return Puzzle(open_images(entry.files, contents), OFFSET + self.options.shift, {}, {})


@hookimpl
def analogyzoo_components():
    return [Mine]
"""


@pytest.fixture
def restart(monkeypatch):
    """Forgets the code that this process has seen, as the next command would have."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in ("my_reader", "my_helper"):
            sys.modules.pop(name, None)
        for function in (code.code_digest, code._summary, code._file_of):
            function.cache_clear()

    yield forget
    forget()


def test_a_table_follows_its_readers_code_and_options(tmp_path, cache, restart):
    write_custom(tmp_path / "data")

    def answer(helper, reader=READER, **options):
        restart()
        (tmp_path / "my_helper.py").write_text(helper)
        (tmp_path / "my_reader.py").write_text(reader)
        registry = Registry.discover()
        registry.register_file(tmp_path / "my_reader.py")
        benchmark = load_benchmark(f"mine={tmp_path / 'data'}", options, registry)
        return evaluate("chance", benchmark, registry=registry).predictions["q0"][0], len(
            list(cache.glob("tables/[!.]*"))
        )

    assert answer("OFFSET = 0") == (0, 1)
    assert answer('"""A docstring."""\n\nOFFSET = (0)  # and a comment') == (0, 1)
    assert answer("OFFSET = 1") == (1, 2)
    assert answer("OFFSET = 1", shift=1) == (2, 3)
    assert answer("OFFSET = 1", READER.replace("OFFSET + ", "OFFSET - 1 + ")) == (0, 4)


def test_a_run_depends_on_the_trainer_and_the_layers_but_not_on_other_models(monkeypatch, restart):
    summary = code._summary
    usual = training_code(tiny_recipe())

    def changes_with(edited):
        code.code_digest.cache_clear()
        with monkeypatch.context() as patch:
            patch.setattr(code, "_summary", lambda name, file: ("x", []) if name == edited else summary(name, file))
            return training_code(tiny_recipe()) != usual

    assert all(map(changes_with, ["analogyzoo.training.muon", "analogyzoo.nn.cells", "analogyzoo_drnet.model"]))
    assert not any(map(changes_with, ["analogyzoo_drnet.variants", "analogyzoo.leaderboard.board", "analogyzoo.cli"]))


@pytest.fixture
def status(tmp_path):
    """Trains a recipe on files, and then tells what a second leaderboard would do."""
    write_raven(tmp_path / "data")
    recipe = to_file(tiny_recipe(), tmp_path / "mine.yaml")

    def status(*overrides, data="data", dry_run=True, **options):
        board = build_leaderboard(
            [], [recipe], [f"raven={tmp_path / data}"], overrides, out=tmp_path / "out", dry_run=dry_run, **options
        )
        return next(row.cells[0].status for row in board.rows if row.name == "mine")

    assert status(dry_run=False) == "scored"
    return status


def test_nothing_retrains_that_would_give_the_same_weights(status, tmp_path):
    for file in tmp_path.glob("data/*/*"):
        file.chmod(0o444)
    assert status() == status("train.workers=1", "train.checkpoint_every=1") == "scored"
    (tmp_path / "data").rename(tmp_path / "moved")
    write_raven(tmp_path / "moved", ids=[18])
    assert status(data="moved") == "to score"
    assert status("train.steps=5", data="moved") == "to train"


def test_hours_of_training_are_not_repeated_unasked(status, tmp_path, monkeypatch):
    monkeypatch.setattr("analogyzoo.leaderboard.runs.training_code", lambda recipe: "edited")
    assert status() == "to train"
    [card] = tmp_path.glob("out/runs/*/*/model.json")
    card.write_text(json.dumps(json.loads(card.read_bytes()) | {"training_seconds": 7200}))
    assert [status(dry_run=False), status(retrain=True, dry_run=False)] == ["outdated", "scored"]
    assert card.exists()


def test_clearing_the_cache_drops_scores_and_keeps_what_is_not_ours(cache, tmp_path):
    build_leaderboard(["chance"], benchmarks=[write_custom(tmp_path / "data")])
    theirs = [cache / name for name in ("tables/results.tex", "listings/main.py", "downloads/paper/draft.pdf")]
    for file in theirs:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("precious")
    clear_cache(downloads=True)
    assert {file for file in cache.rglob("*") if file.is_file()} == set(theirs)


def test_a_cache_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ANALOGYZOO_CACHE", str(tmp_path / "file/cache"))
    with pytest.raises(ZooError, match=r"the cache .* cannot be written to.*ANALOGYZOO_CACHE"):
        evaluate("chance", write_custom(tmp_path / "data"))

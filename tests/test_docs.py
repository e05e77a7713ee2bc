"""Runs the manual. A block that opens with a comment such as `# mine.yaml` is saved as that file."""

import json
import re
import runpy
import shlex
from importlib import import_module
from itertools import product
from pathlib import Path

import pytest
import typer

from analogyzoo import load_recipe
from analogyzoo.cli import app
from analogyzoo.recipe.loading import parse_alternatives
from analogyzoo.recipe.registry import installed
from support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def commands(text):
    lines = (shlex.split(line, comments=True) for line in text.splitlines())
    return [words[words.index("analogyzoo") + 1 :] for words in lines if "analogyzoo" in words]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_what_a_page_shows_runs(page, cli, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    request.addfinalizer(installed.cache_clear)
    Path("docs").symlink_to(ROOT / "docs")
    for language, text in blocks(page):
        if named := re.match(r"# (\S+\.\w+)\n", text):
            Path(named[1]).parent.mkdir(exist_ok=True)
            Path(named[1]).write_text(text.removeprefix(named[0]))
        elif language == "python":
            exec(text, {})
        for arguments in commands(text) if language == "sh" else ():
            installed.cache_clear()
            status, _, errors = cli(*arguments)
            assert status == 0, f"{arguments}: {errors}"


def test_the_commands_that_are_too_long_to_run_have_valid_arguments_and_recipes():
    shown = [each for page in PAGES for kind, text in blocks(page) if kind == "console" for each in commands(text)]
    assert len(shown) > 15
    for arguments in shown:
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command, arguments = command.commands[arguments[0]], arguments[1:]
        given = command.make_context(command.name, arguments).params
        if command.name == "sweep":
            axes = dict(parse_alternatives(word) for word in given["arguments"] if "=" in word)
            for recipe, values in product([w for w in given["arguments"] if "=" not in w], product(*axes.values())):
                load_recipe(recipe, dict(zip(axes, values, strict=True)))
        elif command.name == "train":
            load_recipe(given["recipe"], given["overrides"] or ())


def test_the_notebook_runs_and_its_model_learns():
    cells = json.loads((ROOT / "examples/own_loop.ipynb").read_bytes())["cells"]
    names = {}
    for cell in cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    accuracy = names["board"].to_pandas().set_index("model").accuracy
    assert accuracy["same change"] > accuracy["context-blind"] + 0.1


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^):#]+)(?:#[^)]*)?\)", page.read_text())]
    assert len(links) > 20 and [link for page, link in links if not (page.parent / link).exists()] == []


def test_the_components_page_is_up_to_date():
    assert (ROOT / "docs/components.md").read_text() == runpy.run_path(str(ROOT / "docs/components.py"))["page"]()


def test_the_plugin_guide_lists_the_whole_api():
    listed = set(re.findall(r"`(\w+)`", (ROOT / "docs/plugins.md").read_text().partition("## The API")[2]))
    modules = [import_module(f"analogyzoo.{name}") for name in ("plugin", "nn", "data", "evaluation")]
    assert listed == {name for module in modules for name in module.__all__}

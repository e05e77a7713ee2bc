import ast
import shutil
import subprocess
import sys
import zipfile

from support import ROOT

TREES = {"analogyzoo": "analogyzoo/", "plugins": "", "recipes": "analogyzoo_recipes/"}
PUBLIC = {"analogyzoo.plugin", "analogyzoo.nn", "analogyzoo.data", "analogyzoo.evaluation"}


def test_the_wheel_holds_every_source_file(tmp_path):
    expected = set()
    for tree, prefix in TREES.items():
        copy = shutil.copytree(ROOT / tree, tmp_path / tree, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info"))
        expected |= {prefix + file.relative_to(copy).as_posix() for file in copy.rglob("*") if file.is_file()}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("dist/*.whl")
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected


def test_plugins_use_only_the_public_api_and_the_core_uses_no_plugin():
    files = [*ROOT.glob("plugins/*/*.py"), *ROOT.glob("analogyzoo/**/*.py")]
    assert len(files) > 50
    for file in files:
        imported = {node.module for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.ImportFrom)}
        ours = {name for name in imported if name.startswith("analogyzoo")}
        package = file.parent.name if file.parent.parent.name == "plugins" else "analogyzoo"
        assert {name for name in ours - PUBLIC if name.split(".")[0] != package} == set(), file

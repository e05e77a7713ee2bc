import shutil

import pytest

from analogyzoo import Registry, ZooError, build_leaderboard
from analogyzoo.leaderboard.tracks import Track
from analogyzoo.plugin import hookimpl
from analogyzoo.recipe.yaml import format_yaml
from analogyzoo.training.cost import training_gflops
from support import tiny_recipe, to_file

PROTOCOL = {
    "teraflops": 0.0002,
    "benchmarks": ["raven-synth", "pgm-synth"],
    "supervision": {"name": "auxiliary", "heads": [{"label": "rule"}]},
    "train": {"batch_size": 4, "validate_every": 1000, "validation_limit": 4},
}


@pytest.fixture
def track(tmp_path):
    folder = tmp_path / "toy"
    (folder / "designs").mkdir(parents=True)
    (folder / "track.yaml").write_text(format_yaml(PROTOCOL))
    to_file(tiny_recipe(), folder / "designs" / "first.yaml")

    class Plugin:
        @hookimpl
        def analogyzoo_tracks(self):
            return [folder]

    registry = Registry.discover()
    registry.register("toy", Plugin())
    return Track.named("toy", registry)


def test_a_design_keeps_its_parts_and_its_rate_but_not_its_data_labels_or_steps(track, tmp_path):
    own = {
        "loss": ["contrastive", {"name": "auxiliary", "heads": [{"label": "type"}]}],
        "train": {"steps": 999_999, "batch_size": 64, "optimizer": {"lr": 0.25}},
    }
    entry = track.entry(to_file(tiny_recipe(own), tmp_path / "mine.yaml"))
    assert [source.name for source in entry.sources] == PROTOCOL["benchmarks"]
    assert [loss.name for loss in entry.loss] == ["contrastive", "auxiliary"]
    assert [head.label for head in entry.loss[1].heads] == ["rule"]
    assert (entry.train.batch_size, entry.train.optimizer.lr) == (4, 0.25)
    assert entry.train.augment.flip_horizontal == 0


@pytest.mark.parametrize("size", [16, 32])
def test_every_design_spends_the_budget_to_within_one_step(track, size):
    entry = track.entry("first", {"encoder.size": size})
    step = training_gflops(entry) * entry.train.batch_size
    assert 0 <= 1000 * track.teraflops - entry.train.steps * step < step


def test_what_the_track_fixes_cannot_be_changed(track):
    with pytest.raises(ZooError, match=r"fixes `train\.steps`"):
        track.entry("first", ["train.steps=9"])
    with pytest.raises(ZooError, match="Give only --recipe"):
        build_leaderboard(["generalist"], track="toy", registry=track.registry)
    with pytest.raises(ZooError, match="comes with no results"):
        build_leaderboard(track="toy", registry=track.registry)


def test_only_the_users_row_is_trained(track, tmp_path):
    (track.folder / "track.yaml").write_text(format_yaml(PROTOCOL | {"benchmarks": ["raven-synth"]}))
    assert "No results come with first" in track.summary
    build_leaderboard(recipes=["first"], track="toy", out=tmp_path / "ours", registry=track.registry)
    shutil.copytree(tmp_path / "ours" / "results", track.folder / "results")
    assert "No results" not in track.summary
    mine = to_file(tiny_recipe({"train.optimizer.lr": 0.01}), tmp_path / "mine.yaml")
    board = build_leaderboard(recipes=[mine], track="toy", out=tmp_path / "theirs", registry=track.registry)
    assert [run.name for run in (tmp_path / "theirs" / "runs").glob("*/*")] == ["mine"]
    assert sorted(row.name for row in board.rows) == ["chance", "context-blind", "first", "mine"]
    assert all([cell.status for cell in row.cells] == ["scored"] for row in board.rows)


def test_the_laptop_track_has_a_whole_row_for_each_of_its_designs():
    laptop = Track.named("laptop", Registry.discover())
    rows = [row for row in build_leaderboard(track="laptop").rows if not row.model.is_baseline]
    assert len(rows) == 12 and {row.name for row in rows} == set(laptop.designs)
    for row in rows:
        assert [cell.status for cell in row.cells] == ["scored"] * 4
        assert row.model.recipe["train"]["steps"] == laptop.entry(row.name).train.steps

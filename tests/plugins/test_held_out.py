from random import Random

import pytest

from analogyzoo import ZooError, build_leaderboard, evaluate
from analogyzoo.recipe import load_benchmark
from analogyzoo_raven import PAIRS
from analogyzoo_raven.layouts import ASPECTS
from support import generator


def pairs_in(puzzle):
    return {
        f"{'count' if aspect == 'position' and rule.on_count else aspect} {rule.name}"
        for rules in puzzle.rules
        for aspect, rule in zip(ASPECTS, (rules.layout, *rules.looks), strict=True)
    }


@pytest.mark.parametrize("pair", sorted(pair for pair in PAIRS if not pair.endswith("constant")))
def test_raven_keeps_any_pairs_for_the_test(pair):
    others = sorted(each for each in PAIRS if not each.endswith("constant"))
    held_out = {pair, *Random(pair).sample(others, 2)}
    benchmark = generator("raven-synth", held_out=sorted(held_out))
    for split in ("train", "validation", "test"):
        shown = {bool(held_out & pairs_in(benchmark.puzzle(split, index))) for index in range(70)}
        assert shown == {split == "test"}


@pytest.mark.parametrize(
    "item, is_shown",
    [
        ("Rotation+90", lambda change: int(change.get("Rotation", 0)) % 360 == 90),
        ("Resizing", lambda change: "Resizing" in change),
        ("Counting,Reflect", lambda change: {"Counting", "Reflect"} <= set(change)),
    ],
)
def test_kiva_shows_what_is_held_out_in_no_option_before_the_test(item, is_shown):
    benchmark = generator("kiva-synth", held_out=[item])
    for index in range(344):
        for split in ("train", "validation"):
            assert not any(map(is_shown, benchmark.puzzle(split, index).changes))
        assert is_shown(benchmark.puzzle("test", index).changes[0])


@pytest.mark.parametrize("name, item", [("raven-synth", "colour rotation"), ("kiva-synth", "Rotation+91")])
def test_an_unknown_rule_is_refused(name, item):
    with pytest.raises(ZooError, match="held_out"):
        load_benchmark(name, {"held_out": [item]})


def test_a_regime_shows_validation_beside_test(tmp_path):
    regime = load_benchmark("pgm-synth", {"regime": "extrapolation", "test_size": 8, "validation_size": 16})
    titles = [column.title for column in build_leaderboard(["chance"], benchmarks=[regime], out=tmp_path).columns]
    assert len(titles) == 2 and "validation" in titles[0] and "validation" not in titles[1]


def test_scores_break_down_by_rule(raven_model):
    benchmark = load_benchmark("raven-synth", {"held_out": ["size arithmetic"], "test_size": 14})
    assert evaluate(raven_model, benchmark).slices["rule"]["size arithmetic"].count == 14

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analogyzoo import load_recipe
from analogyzoo.base.statistics import best_choices, credit, paired_interval, paired_p_value, wilson_interval
from analogyzoo.recipe.merging import merge, nest
from analogyzoo_raven.layouts import LAYOUTS
from analogyzoo_raven.render import appearance
from support import generator, tiny_recipe

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
keys = st.sampled_from("abc")
trees = st.dictionaries(keys, st.recursive(st.integers(), lambda inner: st.dictionaries(keys, inner), max_leaves=5))


@seeded
@given(trees, trees)
def test_merging_is_idempotent_and_keeps_what_is_not_changed(base, change):
    merged = merge(base, change)
    assert merge(merged, change) == merged and merge(base, {}) == base
    assert all(merged[key] == base[key] for key in base.keys() - change.keys())


@seeded
@given(trees, st.lists(keys, min_size=1, max_size=3), st.integers())
def test_a_dotted_key_reads_back(base, path, value):
    found = merge(base, nest(".".join(path), value))
    for key in path:
        found = found[key]
    assert found == value


@seeded
@given(st.integers(1, 10**9), st.floats(1e-12, 10), st.booleans())
def test_typed_overrides_equal_given_values_and_survive_saving(steps, rate, flag):
    values = {"train.steps": steps, "train.optimizer.lr": rate, "train.augment.shuffle_choices": flag}
    recipe = load_recipe("drnet", [f"{key}={value}" for key, value in values.items()])
    assert recipe == load_recipe("drnet", values) == load_recipe(recipe) != tiny_recipe()


@seeded
@given(st.integers(0, 2**40), st.integers(0, 2**60), st.sampled_from(["raven", "i-raven", "raven-fair"]))
def test_a_matrix_has_one_right_choice_among_eight_different_ones(seed, index, scheme):
    puzzle = generator("raven-synth", seed=seed, wrong_choices=scheme).puzzle("train", index)
    assert [place for place, kept in enumerate(puzzle.fits) if all(kept)] == [puzzle.answer]
    assert len({appearance(LAYOUTS[puzzle.layout].components, choice) for choice in puzzle.panels[8:]}) == 8


@pytest.fixture(scope="module")
def trials():
    return generator("kiva-synth", concepts=["challenge", "extra", "colour"])


@seeded
@given(st.integers(0, 2**60))
def test_a_trial_has_one_option_that_follows_its_example(trials, index):
    trial = trials.puzzle("train", index)
    a, b, c, *options = trial.states
    assert b == a.after(trial.changes[0])
    assert [place for place, option in enumerate(options) if option == c.after(trial.changes[0])] == [trial.answer]


@seeded
@given(st.integers(0, 500), st.integers(1, 500))
def test_an_interval_holds_its_accuracy_and_narrows_with_more_puzzles(right, wrong):
    accuracy = right / (right + wrong)
    (low, high), (closer_low, closer_high) = (wilson_interval(accuracy, times * (right + wrong)) for times in (1, 4))
    assert 0 <= low <= closer_low + 1e-12 <= accuracy + 2e-12 and accuracy <= closer_high < high <= 1


@seeded
@given(st.lists(st.integers(-2, 2), min_size=2, max_size=8))
def test_the_credit_of_all_choices_adds_up_to_one(scores):
    best = best_choices(np.array([scores] * len(scores), float))
    assert credit(best, np.arange(len(scores))).sum() == pytest.approx(1)


@seeded
@given(st.lists(st.sampled_from([-1, -0.5, 0, 0.125, 1]), max_size=30))
def test_the_paired_test_is_symmetric_and_ignores_agreement(differences):
    p = paired_p_value(differences)
    assert 0 < p <= 1 and p == pytest.approx(paired_p_value([0, *(-each for each in differences)]))


def test_the_paired_interval_covers_the_true_difference():
    samples = np.random.default_rng(0).choice([-1, 0, 1], size=(2000, 200), p=[0.05, 0.83, 0.12])
    intervals = map(paired_interval, samples.tolist())
    assert 0.935 < np.mean([low < 0.07 < high for low, high in intervals]) < 0.965
    assert paired_interval([0] * 98) == pytest.approx((-0.0196, 0.0196), abs=1e-5)


def test_the_paired_test_is_mcnemars():
    assert paired_p_value([1] * 8 + [-1] * 2) == pytest.approx(0.109375)
    assert paired_p_value([1] * 1050 + [-1] * 950) == pytest.approx(0.0253, abs=1e-3)

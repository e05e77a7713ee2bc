import json
from collections import Counter
from random import Random
from xml.etree import ElementTree

import numpy as np
import pytest

from analogyzoo.base.task import PanelFormat
from analogyzoo_raven.layouts import LAYOUTS, RULED, Part
from analogyzoo_raven.render import render
from analogyzoo_raven.rules import RULE_NAMES, choose_rules, menus_of
from analogyzoo_raven.solver import fits
from support import generator

BY_FOLDER = {layout.folder: layout for layout in LAYOUTS.values()}
SCHEMES = ["raven", "i-raven", "raven-fair"]


def sample(count, **options):
    source = generator("raven-synth", **options)
    return [source.puzzle("test", index) for index in range(count)]


def described(path):
    """The layout and the sixteen panels of an official XML file."""
    layout, panels = BY_FOLDER[path.parent.name], []
    for panel in ElementTree.parse(path).iter("Panel"):
        parts = []
        for component, node in zip(layout.components, panel.iter("Layout"), strict=True):
            slots = tuple(component.centres.index(tuple(json.loads(shape.get("bbox"))[:2])) for shape in node)
            keys = ("Type", "Size", "Color", "Angle")
            parts.append(
                Part(
                    slots,
                    tuple(tuple(int(shape.get(key)) - (key == "Type") for shape in node) for key in keys),
                )
            )
        panels.append(tuple(parts))
    return layout, panels


@pytest.fixture(scope="module")
def official(real_data):
    paths = [path for path in real_data.glob("matrices/released/*/*/*.xml") if path.with_suffix(".npz").exists()]
    assert len(paths) > 50
    return [(*described(path), np.load(path.with_suffix(".npz"))) for path in paths]


def test_official_xml_renders_to_the_official_panels(official):
    for layout, panels, arrays in official:
        ours = render([(layout, panels)], PanelFormat(160, 1))[0, :, 0]
        assert np.abs(ours.astype(int) - arrays["image"]).mean() < 0.5


def test_the_solver_accepts_the_official_answers(official):
    accepted = [
        [place for place, kept in enumerate(fits(layout.components, panels)) if all(kept)]
        for layout, panels, _ in official
    ]
    answers = [int(arrays["target"]) for *_, arrays in official]
    assert all(answer in places for answer, places in zip(answers, accepted, strict=True))
    assert np.mean([len(places) == 1 for places in accepted]) > 0.95


def test_released_files_load_with_their_panels_answers_and_rules(real_data):
    root = real_data / "matrices/released/I-RAVEN"
    split = generator("i-raven", path=str(root)).split("train", PanelFormat(160, 1))
    assert split.length == 35
    for index, record in enumerate(split.records()):
        layout, number = record.id.split("/")
        path = root / LAYOUTS[layout].folder / f"RAVEN_{number}_train.npz"
        panels, answers, labels, _ = split.batch([index], ["rule"])
        assert np.array_equal(panels[0, :, 0], np.load(path)["image"]) and answers[0] == np.load(path)["target"]
        rules = [
            RULE_NAMES.index(rule.get("name").lower().replace("_", "-")) + 3 * (rule.get("attr") == "Position")
            for rule in ElementTree.parse(path.with_suffix(".xml")).iter("Rule")
        ]
        assert labels["rule"][0, 0, : len(rules)].tolist() == rules


@pytest.mark.parametrize(
    ("layout", "component", "aspect", "expected"),
    [
        # constant, progression, arithmetic, distribute-three; then the last three on position
        ("Center", 0, 0, [1]),
        ("2x2Grid", 0, 0, [2, 1, 2, 2, 1, 2, 2]),
        ("3x3Grid", 0, 0, [1] * 7),
        ("Center", 0, 1, [1, 1, 0, 1]),
        ("Center", 0, 2, [1, 1, 1, 1]),
        ("O-IC", 0, 2, [2, 1, 0, 2]),
        ("O-IG", 1, 2, [2, 1, 2, 2]),
        ("O-IC", 0, 3, [1]),
        ("Center", 0, 3, [1, 1, 1, 1]),
    ],
)
def test_rule_frequencies(layout, component, aspect, expected):
    random = Random(0)
    drawn = [choose_rules(random, menus_of(LAYOUTS[layout].components[component])) for _ in range(20_000)]
    rules = [(each.layout, *each.looks)[aspect] for each in drawn]
    shares = np.bincount([RULE_NAMES.index(rule.name) + 3 * rule.on_position for rule in rules]) / len(rules)
    assert shares == pytest.approx(np.array(expected) / sum(expected), abs=0.01)


def vote(puzzle):
    """The credit for picking the choice that agrees most with the others."""
    traits = [
        [
            trait
            for part in choice
            for trait in (len(part.slots), set(part.slots), *(set(part.looks[look]) for look in RULED))
        ]
        for choice in puzzle.panels[8:]
    ]
    votes = [sum(a == b for other in traits for a, b in zip(own, other, strict=True)) for own in traits]
    return (votes[puzzle.answer] == max(votes)) / votes.count(max(votes))


@pytest.mark.parametrize(
    ("scheme", "expected", "within"),
    [("raven", 0.961, 0.02), ("i-raven", 0.125, 0.005), ("raven-fair", 0.248, 0.04)],
)
def test_a_blind_vote_scores_as_on_the_official_generators(scheme, expected, within):
    assert np.mean([vote(puzzle) for puzzle in sample(2800, wrong_choices=scheme)]) == pytest.approx(
        expected, abs=within
    )


@pytest.mark.parametrize("scheme", SCHEMES)
def test_choices_differ_and_answers_are_spread_evenly(scheme):
    puzzles = sample(700, wrong_choices=scheme)
    for panels in generator("raven-synth").draw(puzzles, PanelFormat(80, 1)):
        assert len({choice.tobytes() for choice in panels[8:]}) == 8
    assert min(Counter(puzzle.answer for puzzle in puzzles).values()) > 60


def test_only_the_answer_completes_the_rows():
    """Checked on Center by plain arithmetic, apart from the generator's own solver."""
    for puzzle in sample(300, layouts=["Center"]):
        right = set(range(8))
        for look, (name, step, _) in zip(RULED, puzzle.rules[0].looks, strict=True):
            *first, _, _, _, g, h = (panel[0].looks[look][0] for panel in puzzle.panels[:8])
            expected = {
                "constant": {h},
                "progression": {h + step},
                "arithmetic": {g + step * (h + (look == 1))},
                "distribute-three": set(first) - {g, h},
            }[name]
            right &= {place for place, panel in enumerate(puzzle.panels[8:]) if panel[0].looks[look][0] in expected}
        assert right == {puzzle.answer}


def test_a_puzzle_depends_only_on_seed_split_and_index():
    source = generator("raven-synth")
    others = [
        source.puzzle("validation", 5),
        source.puzzle("test", 12),
        generator("raven-synth", seed=1).puzzle("test", 5),
    ]
    assert source.puzzle("test", 5) == sample(6)[5] and source.puzzle("test", 5) not in others


def test_a_fixed_set_holds_the_same_puzzles_and_labels_as_the_endless_one():
    names, format = list(generator("raven-synth").options.labels), PanelFormat(40, 1)
    frozen = generator("raven-synth", train_size=9).split("train", format).batch([8, 2], names)
    np.testing.assert_equal(tuple(frozen), tuple(generator("raven-synth").split("train", format).batch([8, 2], names)))


def test_labels_describe_the_shapes():
    (puzzle,) = sample(1, layouts=["3x3Grid"])
    labels = {name: values[0] for name, values in generator("raven-synth").label([puzzle]).items()}
    for place, (part,) in enumerate(puzzle.panels):
        assert labels["count"][place, 0] == len(part.slots) - 1
        assert np.flatnonzero(labels["slots"][place, :9]).tolist() == sorted(part.slots)
        assert labels["size"][place, :6] == pytest.approx(np.bincount(part.looks[1], minlength=6) / len(part.slots))
    assert np.isnan(labels["size"][:, 6:]).all()

from collections import Counter

import cv2
import numpy as np
import pytest
from PIL import Image

from analogyzoo import ZooError
from analogyzoo.base.task import PanelFormat
from analogyzoo_kiva.concepts import CONCEPT_SETS, PARAMETERS, PanelState, counted
from analogyzoo_kiva.objects import asymmetry
from analogyzoo_kiva.procedural import invent_object
from analogyzoo_kiva.render import Sprite, draw_panel
from support import generator

EVERYTHING = list(CONCEPT_SETS)


def sample(count, split="test", **options):
    source = generator("kiva-synth", **options)
    return source, [source.puzzle(split, index) for index in range(count)]


def drawn(change, ink, zoom=1.0, columns=1):
    canvas = np.full((3, 96, 96), 255, np.uint8)
    draw_panel(canvas, Sprite(ink), PanelState().after(change), zoom, columns)
    return canvas.astype(int)


def test_two_sets_dwell_on_turns_and_flips():
    assert [concept.change for concept in CONCEPT_SETS["rotation"]] == [
        {"Rotation": angle} for angle in PARAMETERS["Rotation"]
    ]
    domains = Counter(concept.domain for concept in CONCEPT_SETS["poses"])
    assert domains == {"Reflect": 4, "Rotation": 10, "Reflect,Resizing": 12, "Resizing,Rotation": 6}


def test_the_concepts_are_the_official_ones():
    assert {name: len(CONCEPT_SETS[name]) for name in ("challenge", "kiva", "kiva-adults")} == {
        "challenge": 172,
        "kiva": 14,
        "kiva-adults": 29,
    }
    _, trials = sample(172)
    assert sorted(Counter(trial.concept.level for trial in trials).values()) == [11, 23, 138]
    domains = Counter(trial.concept.domain for trial in trials if "," in trial.concept.domain)
    assert domains == {
        "Counting,Reflect": 16,
        "Counting,Resizing": 48,
        "Counting,Rotation": 56,
        "Reflect,Resizing": 12,
        "Resizing,Rotation": 6,
    }


@pytest.mark.parametrize("wrong_choices", ["faithful", "balanced"])
def test_exactly_one_option_follows_the_example(wrong_choices):
    source, trials = sample(700, concepts=EVERYTHING, wrong_choices=wrong_choices)
    for trial, panels in zip(trials, source.draw(trials, PanelFormat(96, 3)), strict=True):
        a, b, c, *options = trial.states
        linear = (
            np.reshape(b.matrix, (2, 2)) @ np.linalg.inv(np.reshape(a.matrix, (2, 2))) @ np.reshape(c.matrix, (2, 2))
        )
        counts = {
            counted(c.copies, rule) for rule in ("+0", *PARAMETERS["Counting"]) if counted(a.copies, rule) == b.copies
        }
        tint = c.tint if a.tint == b.tint else b.tint
        follows = [
            np.allclose(option.matrix, linear.flat, atol=1e-4) and option.copies in counts and option.tint == tint
            for option in options
        ]
        assert np.flatnonzero(follows).tolist() == [trial.answer]
        assert len({option.tobytes() for option in panels[3:]}) == 3
        assert trial.objects[0] != trial.objects[1] and all(1 <= state.copies <= 9 for state in trial.states)


def test_balanced_options_do_not_give_the_answer_away():
    def middle_count_is_right(mode):
        _, trials = sample(2000, wrong_choices=mode)
        counts = [([state.copies for state in trial.states[3:]], trial.answer) for trial in trials]
        return np.mean([own[answer] == sorted(own)[1] for own, answer in counts if len(set(own)) == 3])

    assert middle_count_is_right("faithful") > 0.7
    assert middle_count_is_right("balanced") == pytest.approx(1 / 3, abs=0.06)


def test_drawing_follows_the_benchmarks_conventions():
    ink = generator("kiva-synth").objects.ink("0/test/3")
    plain = drawn({}, ink)
    assert np.abs(drawn({"Rotation": "+90"}, ink) - np.rot90(plain, -1, (1, 2))).max() <= 1  # clockwise
    assert np.abs(drawn({"Reflect": "X"}, ink) - plain[:, ::-1]).max() <= 1  # upside down
    assert np.abs(drawn({"Reflect": "Y"}, ink) - plain[:, :, ::-1]).max() <= 1

    def extent(change):
        return np.array(cv2.boundingRect((drawn(change, ink, zoom=0.5).min(axis=0) < 230).astype(np.uint8))[2:])

    assert extent({"Resizing": "2X"}) / extent({}) == pytest.approx([2, 1], rel=0.15)
    for columns in (3, 4):
        cells = drawn({"Counting": "+4"}, ink, columns=columns).reshape(3, columns, -1, columns, 96 // columns)
        assert np.flatnonzero(cells.min(axis=(0, 2, 4)) < 255).tolist() == [0, 1, 2, 3, 4]
    solid = np.full((8, 8, 4), (55, 55, 55, 255), np.uint8)  # a grey of 200
    assert drawn({"Colour": "Green"}, solid)[:, 48, 48] == pytest.approx([100, 164, 100], abs=1)


def test_symmetric_objects_are_never_flipped_or_turned():
    source, trials = sample(172)
    ink = source.objects.ink(trials[0].objects[0])
    assert asymmetry(np.maximum(ink, ink[:, ::-1])) < 0.02
    moved = [name for trial in trials if trial.concept.changes_pose for name in trial.objects]
    assert len(moved) > 100 and min(asymmetry(source.objects.ink(name)) for name in moved) >= 0.15


@pytest.mark.parametrize("from_folder", [False, True])
def test_splits_share_no_object(from_folder, tmp_path):
    (tmp_path / "copies").mkdir()
    for index in range(20):
        for name in (f"{index}.png", f"copies/again {index}.PNG"):
            Image.fromarray(invent_object(9, index)).save(tmp_path / name)
    options = {"objects": str(tmp_path)} if from_folder else {}
    seen = []
    for split in ("train", "validation", "test"):
        source, trials = sample(40, split, concepts=["colour"], **options)
        seen += {source.objects.ink(name).tobytes() for trial in trials for name in trial.objects}
    assert len(seen) == len(set(seen)) > 12


def test_too_few_objects(tmp_path):
    Image.fromarray(invent_object(1)).save(tmp_path / "one.png")
    with pytest.raises(ZooError, match="1 distinct PNGs"):
        sample(1, objects=str(tmp_path))

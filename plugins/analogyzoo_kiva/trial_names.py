"""How the original KiVA names its files, as separate panels and in both stitched forms."""

import re

CONCEPT = r"(?P<concept>(?P<domain>2DRotation|Colour|Counting|Reflect|Resize)[^_]+)"
TRIAL = rf"(?P<trial>{CONCEPT}_\d+)"
PANEL_NAME = re.compile(rf"{TRIAL}_(?P<role>t\w+put)\.png", re.IGNORECASE)
SINGLE_NAME = re.compile(rf"(?P<id>{TRIAL}_\d+)(_single|_\((?P<letter>[ABC])\))?\.(jpe?g|png)", re.IGNORECASE)
MULTI_NAME = re.compile(rf"(?P<id>{TRIAL}(_\d+)?)_(?P<role>train|test_?[012])\.(jpe?g|png)", re.IGNORECASE)

# A, B and C, and then the right and the wrong option. The two benchmarks differ in the first three names.
ROLES = {
    "kiva": ("train_0_input", "train_0_output", "test_0_input", "test_mc_0_input", "test_mc_1_input"),
    "kiva-adults": ("train_input", "train_output", "test_input", "test_mc_0_input", "test_mc_1_input"),
}
CHILDREN_CONCEPT = re.compile(
    r"2DRotation([+-]90|180)|Colour(Red|Green|Blue)|Counting[+-][12]|Reflect[XY]|Resize(0\.5|2)XY", re.IGNORECASE
)

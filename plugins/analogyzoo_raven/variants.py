"""Tells the RAVEN variants apart, whose files have the same names. Each test gives its reason, or None."""

from collections.abc import Mapping, Sequence

import numpy as np
lazy from scipy.special import bdtr, bdtrc

from analogyzoo.data import Array, Puzzle, blind_vote, to_panels
from analogyzoo.plugin import PanelFormat
from analogyzoo_raven import Attributeless, IRavenMesh, Raven, RavenFair, RavenFamily
from analogyzoo_raven.layouts import ASPECTS
from analogyzoo_raven.rules import ARITHMETIC, RULE_NAMES

UNLIKELY = 3e-7
"""The chance of refusing the right data."""
RAVEN_VOTE, OTHER_VOTE = 0.5, 0.35
"""A blind vote scores more than the first on every layout of RAVEN, and less than the second on the others'."""
ENOUGH = 60
"""In this many puzzles, a rule is missing by chance less than once in a million times."""


def by_arrays(asked: RavenFamily, arrays: Mapping[str, Array]) -> str | None:
    meta = arrays["meta_matrix"]
    if (mesh := meta[8:].any()) != isinstance(asked, IRavenMesh):
        return "it has a mesh, like 'i-raven-mesh'" if mesh else "it has no mesh"
    if isinstance(asked, Attributeless | Raven | RavenFair) and (len(meta) == 12) != isinstance(asked, Attributeless):
        return f"its `meta_matrix` has {len(meta)} rows, and only A-I-RAVEN's generator writes 12"
    if "predict" in arrays and (fair := arrays["predict"].ndim == 1) != isinstance(asked, RavenFair):
        return f"its `predict` shows that the generator of 'raven-fair' {'wrote' if fair else 'did not write'} it"
    return None


def by_description(asked: RavenFamily, xml: bytes | None) -> str | None:
    if xml and (edits := b"Modified_attributes" in xml) == isinstance(asked, Raven | RavenFair):
        return f"its XML {'has' if edits else 'lacks'} the list of edits that the generator of 'i-raven' writes"
    return None


def by_choices(asked: RavenFamily, sample: Sequence[Puzzle]) -> str | None:
    if not sample:
        return None
    choices = np.stack([to_panels(puzzle.panels[8:], PanelFormat(40, 1)) for puzzle in sample])
    right = int((blind_vote(choices).argmax(axis=1) == [puzzle.answer for puzzle in sample]).sum())
    if isinstance(asked, Raven):
        p_value = bdtr(right, len(sample), RAVEN_VOTE)
    else:
        p_value = bdtrc(right - 1, len(sample), OTHER_VOTE)
    if p_value < UNLIKELY:
        return f"its choices alone give {right / len(sample):.0%} of the answers away, and in 'raven' they give most"
    return None


def by_rules(asked: RavenFamily, split: str, sample: Sequence[Puzzle]) -> str | None:
    """Compares the rules that type, size and colour follow with those that the regime allows."""
    rules = [puzzle.labels["rule"][0] for puzzle in sample if not puzzle.slices["layout"].startswith("O-")]
    for place, aspect in enumerate(ASPECTS[1:], 1) if len(rules) >= ENOUGH else ():
        found = {RULE_NAMES[int(each[place])] for each in rules if each[place] < len(RULE_NAMES)}
        expected = set(RULE_NAMES) - ({ARITHMETIC} if aspect == "type" else set())
        if aspect in asked.held_out:
            expected = expected - {asked.seen_rule} if split == "test" else {asked.seen_rule}
        if found != expected:
            return f"in its {split} split, {aspect} follows {sorted(found)} and not {sorted(expected)}"
    return None

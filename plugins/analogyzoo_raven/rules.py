"""Choosing a component's rules, and filling the nine panels that follow them."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import isnan
from random import Random
from typing import NamedTuple

from analogyzoo_raven.layouts import ASPECTS, COLOUR, RULED, SIZE, TYPE, Component, Part

Slots = tuple[int, ...]
RULE_NAMES = CONSTANT, PROGRESSION, ARITHMETIC, DISTRIBUTE = (
    "constant",
    "progression",
    "arithmetic",
    "distribute-three",
)
CARRY = {SIZE: 1}
"""Sizes add up as if counted from 1, and so their levels carry one."""


class Rule(NamedTuple):
    name: str
    step: int = 0
    """A progression's step, or the sign of arithmetic."""
    on_position: bool = False
    """For a layout rule that is not constant: whether it governs the slots, rather than their count."""

    @property
    def on_count(self) -> bool:
        return self.name != CONSTANT and not self.on_position


class Rules(NamedTuple):
    """All that governs one component."""

    layout: Rule
    looks: tuple[Rule, ...]
    uniform: bool
    """Whether the shapes of a panel look alike."""

    @property
    def rebuilt(self) -> bool:
        """Whether each panel has new shapes, rather than those of the panel before it."""
        return self.layout.on_count or self.layout.name == ARITHMETIC

    def is_noise(self, attribute: int) -> bool:
        return self.looks[attribute].name == CONSTANT and self.rebuilt and not self.uniform

    def is_shared(self, attribute: int) -> bool:
        """Whether all the shapes of a panel have one level of it."""
        return self.uniform or self.looks[attribute].name != CONSTANT


@cache
def _menu(levels: range, arithmetic: bool, carry: int = 0) -> tuple[Rule, ...]:
    """Each kind of rule is equally likely, less the steps and signs that the levels leave no room for."""
    if len(levels) == 1:
        return (Rule(CONSTANT),)
    progressions = [Rule(PROGRESSION, step) for step in (-2, -1, 1, 2) if 2 * abs(step) < len(levels)]
    has_room_to_add = arithmetic and 2 * levels[0] + carry <= levels[-1]
    sums = [Rule(ARITHMETIC, 1), Rule(ARITHMETIC, -1)] if has_room_to_add else []
    return (*[Rule(CONSTANT), Rule(DISTRIBUTE)] * 4, *progressions, *sums * 2)


@cache
def _layout_menu(slots: int) -> tuple[Rule, ...]:
    on_count = _menu(range(1, slots + 1), arithmetic=True)
    return (*on_count, *(rule._replace(on_position=True) for rule in on_count if rule.on_count))


def menus_of(component: Component) -> list[tuple[Rule, ...]]:
    """The rules that each of `ASPECTS` may follow, repeated in proportion to their odds."""
    looks = [_menu(component.levels[look], look != TYPE, CARRY.get(look, 0)) for look in RULED]
    return [_layout_menu(len(component.centres)), *looks]


def choose_rules(random: Random, menus: Sequence[Sequence[Rule]]) -> Rules:
    layout, *looks = map(random.choice, menus)
    return Rules(layout, tuple(looks), uniform=random.random() < 0.25)


def rule_classes(rules: Iterable[Rules]) -> list[int]:
    """The label `rule`: four for each component. Rules on the slots are numbered after those on their count."""
    return [
        RULE_NAMES.index(rule.name) + (3 if rule.on_position else 0)
        for own in rules
        for rule in (own.layout, *own.looks)
    ]


def in_words(classes: Iterable[float]) -> dict[str, str]:
    """The label `rule`, which is NaN where there is no second component."""
    words = {}
    for place, rule in enumerate(int(rule) for rule in classes if not isnan(rule)):
        aspect = "count" if place % 4 == 0 and 0 < rule < 4 else ASPECTS[place % 4]
        words[aspect if place < 4 else f"second {aspect}"] = RULE_NAMES[rule if rule < 4 else rule - 3]
    return words


def fill(random: Random, component: Component, rules: Rules) -> list[Part]:
    """The component's part of each of the nine panels."""
    places = _places(random, len(component.centres), rules.layout)
    looks = []
    for look, levels in enumerate(component.levels):
        if look in RULED and rules.looks[look].name != CONSTANT:
            shared = _values(random, levels, rules.looks[look], CARRY.get(look, 0), show_sign=look == COLOUR)
        elif rules.uniform:
            shared = _thrice(random.choices(levels, k=3))
        else:
            own = places if rules.rebuilt else places[::3]
            drawn = [tuple(random.choices(levels, k=len(slots))) for slots in own]
            looks.append(drawn if rules.rebuilt else _thrice(drawn))
            continue
        looks.append([(level,) * len(slots) for level, slots in zip(shared, places, strict=True)])
    return list(map(Part, places, zip(*looks, strict=True), strict=True))


def _thrice[T](firsts: Sequence[T]) -> list[T]:
    return [first for first in firsts for _ in range(3)]


def _distribute[T](random: Random, three: Sequence[T]) -> list[T]:
    x, y, z = three
    return [x, y, z, y, z, x, z, x, y] if random.random() < 0.5 else [x, y, z, z, x, y, y, z, x]


def _values(random: Random, levels: range, rule: Rule, carry: int = 0, show_sign: bool = False) -> list[int]:
    """Nine levels or counts that follow a rule other than constant."""
    low = levels[0]
    high = levels[-1]
    step = rule.step
    if rule.name == DISTRIBUTE:
        return _distribute(random, random.sample(levels, 3))
    values: list[int] = []
    for row in range(3):
        if rule.name == PROGRESSION:
            a = random.randint(low - min(0, 2 * step), high - max(0, 2 * step))
            values += a, a + step, a + 2 * step
            continue
        # Adding and subtracting 0 look the same, so the second row must differ.
        least = 1 if show_sign and row == 1 and values[1] == 0 else low
        a = random.randint(low, high - carry - least) if step > 0 else random.randint(low + least + carry, high)
        b = random.randint(least, high - carry - a if step > 0 else a - carry - low)
        values += a, b, a + step * (b + carry)
    return values


def _places(random: Random, slots: int, rule: Rule) -> list[Slots]:
    """The occupied slots of the nine panels. A shape that is carried over keeps its index."""
    if slots == 1:
        return [(0,)] * 9

    def some(least: int, most: int) -> Slots:
        return tuple(random.sample(range(slots), random.randint(least, most)))

    if rule.name == CONSTANT:
        return _thrice([some(1, slots) for _ in range(3)])
    if rule.on_count:
        return [some(count, count) for count in _values(random, range(1, slots + 1), rule)]
    if rule.name == DISTRIBUTE:
        count = random.randint(1, slots - 1)
        three = dict[frozenset[int], Slots]()
        while len(three) < 3:
            chosen = some(count, count)
            three[frozenset(chosen)] = chosen
        return _distribute(random, list(three.values()))
    places: list[Slots] = []
    for _ in range(3):
        if rule.name == PROGRESSION:
            first = some(1, slots - 2 * abs(rule.step))
            places += [tuple((slot + column * rule.step) % slots for slot in first) for column in range(3)]
            continue
        least = 1 if rule.step > 0 else (slots + 1) // 2
        a = b = set(some(least, slots - 1))
        while b <= a if rule.step > 0 else a <= b:
            b = set(some(least, slots - 1))
        places += [tuple(sorted(group)) for group in (a, b, a | b if rule.step > 0 else a - b)]
    return places

"""The three ways to make seven wrong choices by editing the right one. Each returns the right one first."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations, islice
from random import Random
from typing import NamedTuple

from analogyzoo_raven.layouts import RULED, Component, Panel, Part
from analogyzoo_raven.render import appearance
from analogyzoo_raven.rules import Rules, Slots

POSITION, COUNT = 4, 5
"""Editable like the attributes, and numbered after them so that a count edit sorts last."""
Edit = Callable[[Part], Part]


class Target(NamedTuple):
    aspect: int
    component: int


class Editor:
    def __init__(self, random: Random, components: Sequence[Component], rules: Sequence[Rules]) -> None:
        self.random = random
        self.components = components
        self.rules = rules

    def raven(self, answer: Panel) -> list[Panel]:
        """Each wrong choice is one edit away, so the answer is what most choices agree on."""
        variants = [self._variants(answer, target) for target in self._targets(answer)]
        choices = [answer]
        while len(choices) < 8:
            source = self.random.choice(variants)
            if choice := next(source, None):
                choices.append(choice)
            else:
                variants.remove(source)
        return choices

    def raven_fair(self, answer: Panel) -> list[Panel]:
        """Wrong choices are edited in turn, never twice in the same aspect along one line of descent."""
        pool: list[tuple[Panel, frozenset[int]]] = [(answer, frozenset())]
        seen = {appearance(self.components, answer)}
        while len(pool) < 8:
            member, changed = self.random.choice(pool)
            if targets := [target for target in self._targets(member) if target.aspect not in changed]:
                target = self.random.choice(targets)
                choice = next(self._variants(member, target))
                if appearance(self.components, choice) not in seen:
                    seen.add(appearance(self.components, choice))
                    pool.append((choice, changed | {target.aspect}))
        return [member for member, _ in pool]

    def i_raven(self, answer: Panel) -> list[Panel]:
        """Three edits in all their combinations, so that each value shows in half of the choices."""
        targets = self._targets(answer)
        targets = sorted(self.random.sample(targets, min(3, len(targets))))
        choices = [answer]
        for target in targets:
            part = answer[target.component]
            if target.aspect != COUNT:
                edit = next(self._edits(part, target, together=True))
                choices += [_edited(choice, target, edit) for choice in choices]
                continue
            # With fewer than three targets, further counts make up the eight.
            moved = Target(POSITION, target.component) in targets
            places = self._other_counts(part, target, in_pairs=moved and len(targets) == 3)
            branches = list(dict.fromkeys(choice[target.component].slots for choice in choices))
            originals = list(choices)
            while len(choices) < 8:
                edits = self._recounts(part, list(islice(places, len(branches))))
                for choice in originals:
                    choices.append(_edited(choice, target, edits[branches.index(choice[target.component].slots)]))
        return choices

    def _targets(self, panel: Panel) -> list[Target]:
        targets = []
        for index, (component, rules) in enumerate(zip(self.components, self.rules, strict=True)):
            aspects = [look for look in RULED if len(component.levels[look]) > 1 and not rules.is_noise(look)]
            if (slots := len(component.centres)) > 1:
                movable = not rules.layout.on_count and len(panel[index].slots) < slots
                aspects += [POSITION, COUNT] if movable else [COUNT]
            targets += [Target(aspect, index) for aspect in aspects]
        return targets

    def _variants(self, panel: Panel, target: Target) -> Iterator[Panel]:
        edits = self._edits(panel[target.component], target, together=False)
        return (_edited(panel, target, edit) for edit in edits)

    def _edits(self, part: Part, target: Target, together: bool) -> Iterator[Edit]:
        """Every unused alternative, in random order. `together` keeps alike the shapes that are alike."""
        random = self.random
        component = self.components[target.component]
        count = len(part.slots)
        if target.aspect == POSITION:
            for slots in self._slot_sets(target, count):
                if set(slots) != set(part.slots):
                    yield partial(Part._replace, slots=slots)
        elif target.aspect == COUNT:
            for slots in self._other_counts(part, target):
                looks = tuple(tuple(random.choices(levels, k=len(slots))) for levels in component.levels)
                yield partial(Part._replace, slots=slots, looks=looks)
        else:
            shared = together and self.rules[target.component].is_shared(target.aspect)
            levels = component.levels[target.aspect]
            now = part.looks[target.aspect]
            others = [[level for level in levels if level != own] for own in (now[:1] if shared else now)]
            while others[0]:
                new = tuple(unused.pop(random.randrange(len(unused))) for unused in others)
                yield partial(Part.with_look, attribute=target.aspect, levels=new * count if shared else new)

    def _recounts(self, part: Part, places: list[Slots]) -> list[Edit]:
        """Edits that put the same selection of the existing shapes on each of `places`."""
        shapes = range(len(part.slots))
        order = self.random.sample(shapes, len(shapes))

        def recount(slots: Slots, old: Part) -> Part:
            kept = [order[place % len(order)] for place in range(len(slots))]
            return Part(slots, tuple(tuple(levels[shape] for shape in kept) for levels in old.looks))

        return [partial(recount, slots) for slots in places]

    def _other_counts(self, part: Part, target: Target, in_pairs: bool = False) -> Iterator[Slots]:
        """Unused slot sets, cycling through the other counts; `in_pairs`, two of one count at a time."""
        slots = len(self.components[target.component].centres)
        most = slots - 1 if in_pairs else slots  # a full grid can be filled in only one way
        counts = [count for count in range(1, most + 1) if count != len(part.slots)]
        sources = [self._slot_sets(target, count) for count in self.random.sample(counts, len(counts))]
        while sources:
            source = sources.pop(0)
            if taken := list(islice(source, 2 if in_pairs else 1)):
                sources.append(source)
                yield from taken

    def _slot_sets(self, target: Target, count: int) -> Iterator[Slots]:
        unused = list(_subsets(len(self.components[target.component].centres), count))
        while unused:
            yield unused.pop(self.random.randrange(len(unused)))


@cache
def _subsets(slots: int, count: int) -> tuple[Slots, ...]:
    return tuple(combinations(range(slots), count))


def _edited(panel: Panel, target: Target, edit: Edit) -> Panel:
    index = target.component
    return (*panel[:index], edit(panel[index]), *panel[index + 1 :])

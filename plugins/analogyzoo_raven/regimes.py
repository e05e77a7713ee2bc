"""Which rules the puzzles of a split may have, when some are held out."""

from collections.abc import Sequence
from random import Random

from analogyzoo.plugin import ZooError
from analogyzoo_raven import PAIRS, RavenSynth
from analogyzoo_raven.layouts import ASPECTS, LAYOUTS, Layout
from analogyzoo_raven.rules import Rule, Rules, choose_rules, menus_of

Menus = list[Sequence[Rule]]
"""One for each of a component's aspects."""


class Regime:
    """An aspect that can only be constant, such as the place of a lone shape, has no rule to hold out."""

    def __init__(self, options: RavenSynth, testing: bool) -> None:
        self.options = options
        self.testing = testing
        self.required = {item for item in options.held_out if item in PAIRS} if testing else set()
        """A test puzzle has at least one of these."""
        self.menus: dict[str, list[Menus]] = {name: self._allowed(LAYOUTS[name]) for name in options.layouts}
        self.layouts = [LAYOUTS[name] for name in options.layouts if self._can_serve(self.menus[name])]
        if not self.layouts:
            purpose = "show a held-out rule" if testing else "do without the held-out rules"
            raise ZooError(f"held_out: none of the layouts {', '.join(self.menus)} can {purpose}.")

    def choose_rules(self, random: Random, layout: Layout) -> list[Rules]:
        menus = self.menus[layout.name]
        while True:
            rules = [choose_rules(random, own) for own in menus]
            if not self.required or self.required & _pairs_among(menus, rules):
                return rules

    def _allowed(self, layout: Layout) -> list[Menus]:
        return [
            [self._narrowed(aspect, menu) for aspect, menu in zip(ASPECTS, menus_of(component), strict=True)]
            for component in layout.components
        ]

    def _narrowed(self, aspect: str, menu: Sequence[Rule]) -> Sequence[Rule]:
        if len(menu) == 1:
            return menu
        if not self.testing:
            return [rule for rule in menu if _pair(aspect, rule) not in self.options.withheld]
        if aspect in self.options.held_out:
            return [rule for rule in menu if rule.name != self.options.seen_rule]
        return menu

    def _can_serve(self, menus: list[Menus]) -> bool:
        if not all(menu for own in menus for menu in own):
            return False
        open_choices = ((aspect, menu) for own in menus for aspect, menu in zip(ASPECTS, own, strict=True))
        possible = {_pair(aspect, rule) for aspect, menu in open_choices if len(menu) > 1 for rule in menu}
        return not self.required or bool(self.required & possible)


def _pair(aspect: str, rule: Rule) -> str:
    return f"count {rule.name}" if aspect == "position" and rule.on_count else f"{aspect} {rule.name}"


def _pairs_among(menus: list[Menus], rules: list[Rules]) -> set[str]:
    """Those that were chosen, and not forced."""
    return {
        _pair(aspect, rule)
        for own_menus, own in zip(menus, rules, strict=True)
        for aspect, menu, rule in zip(ASPECTS, own_menus, (own.layout, *own.looks), strict=True)
        if len(menu) > 1
    }

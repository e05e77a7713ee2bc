"""Invents the start states and the options of a trial."""

from random import Random
from typing import NamedTuple

from analogyzoo_kiva.concepts import (
    COLOUR,
    COUNTING,
    EASY,
    EASY_PARAMETERS,
    PARAMETERS,
    REFLECT,
    RESIZING,
    ROTATION,
    Change,
    Concept,
    PanelState,
    counted,
)

START_COUNTS = {
    "+": (2, 3, 4, 5),
    "-": (3, 4, 5, 6, 7),
    "x2": (2, 3, 4),
    "x3": (1, 2, 3),
    "d2": (4, 6, 8),
    "d3": (3, 6, 9),
}
START_SCALES = ("1XY", "0.8XY", "1.2XY", "0.8X", "1.2X", "0.8Y", "1.2Y")


class Plan(NamedTuple):
    """A trial's rows, as a start state and a change each."""

    example: PanelState
    test: PanelState
    options: list[Change]
    """The right one, which is also the example's, comes first."""

    @property
    def states(self) -> list[PanelState]:
        """A, B, C and the options."""
        return [
            self.example,
            self.example.after(self.options[0]),
            self.test,
            *map(self.test.after, self.options),
        ]


def plan_trial(random: Random, concept: Concept, balanced: bool, no_change: float) -> Plan:
    """A plan in which only the first option can be defended."""
    varied = random.choice(list(concept.change))  # both wrong options miss the same domain
    unchanged = random.random() < no_change
    answer = random.randrange(3)
    while True:
        example, test = _starts(random, concept)
        if balanced:  # the options are drawn before it is known which is right
            parameters = random.sample([None, *PARAMETERS[varied]], 3)
            options = [_with(concept.change, varied, parameter) for parameter in parameters]
            options.insert(0, options.pop(answer))
        else:
            options = [concept.change, *_mistakes(random, concept, varied, test)]
            if unchanged:
                options = [{}, *[option for option in options if option][:2]]
        plan = Plan(example, test, options)
        if _is_sound(plan):
            return plan


def _starts(random: Random, concept: Concept) -> tuple[PanelState, PanelState]:
    """The states of A and C: the same at the easy level, and different in each domain at the others."""
    easy = concept.level == EASY
    starts = [PanelState(), PanelState()]
    for domain in sorted(concept.change):  # Resizing comes before Rotation, so a stretch turns with its object
        parameter = concept.change[domain]
        if easy and domain not in (COUNTING, COLOUR):
            continue
        menu = _start_menu(domain, parameter, concept)
        for place, start in enumerate([random.choice(menu)] * 2 if easy else random.sample(menu, 2)):
            state = starts[place]
            starts[place] = state._replace(copies=int(start)) if domain == COUNTING else state.after({domain: start})
    return starts[0], starts[1]


def _start_menu(domain: str, parameter: str, concept: Concept) -> list[str]:
    if domain == COUNTING:
        return [str(count) for count in START_COUNTS.get(parameter) or START_COUNTS[parameter[0]]]
    if domain == COLOUR:
        return [tint for tint in _parameters(concept, COLOUR) if tint != parameter]
    if domain == ROTATION:
        return (
            ["0", "90", "180", "270"]
            if RESIZING in concept.change
            else ["0", *(p for p in PARAMETERS[ROTATION] if p != "180")]
        )
    return ["", "X", "Y"] if domain == REFLECT else list(START_SCALES)


def _parameters(concept: Concept, domain: str) -> tuple[str, ...]:
    """Those that belong beside the concept's own."""
    narrow = concept.level == EASY or (domain == REFLECT and concept.change[domain] != "XY")
    return (EASY_PARAMETERS if narrow else PARAMETERS)[domain]


def _mistakes(random: Random, concept: Concept, varied: str, test: PanelState) -> list[Change]:
    right = concept.change[varied]
    wrong: list[str | None] = [
        random.choice([other for other in _parameters(concept, varied) if other != right]),
        None,
    ]
    if len(concept.change) > 1 and varied == ROTATION:
        wrong = [f"{int(right) + miss:+}" for miss in (-90, 90)]
    elif len(concept.change) > 1 and varied == COUNTING:
        count = counted(test.copies, right)
        misses = [miss for miss in (-1, 1, -2, 2) if 1 <= count + miss <= 9][:2]
        wrong = [f"{count + miss - test.copies:+}" for miss in misses]
    elif varied == COUNTING and random.random() < 0.5:  # one step the wrong way
        wrong[0] = "-1" if right[0] in "+d" else "+1"
    return [_with(concept.change, varied, parameter) for parameter in wrong]


def _with(change: Change, domain: str, parameter: str | None) -> Change:
    others = {name: value for name, value in change.items() if name != domain}
    return others if parameter is None else others | {domain: parameter}


def _is_sound(plan: Plan) -> bool:
    a, b, c, right, *wrong = states = plan.states
    if not all(state.copies for state in states) or len({right, *wrong}) < 3:
        return False
    if a.tint == b.tint and COLOUR in plan.options[0]:  # a tint that A already has shows nothing
        return False
    # 2 to 4 is both +2 and x2, and the other reading must not lead to a wrong option.
    readings = [rule for rule in PARAMETERS[COUNTING] if counted(a.copies, rule) == b.copies]
    return all(right._replace(copies=counted(c.copies, rule)) not in wrong for rule in readings)

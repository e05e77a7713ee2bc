"""Solvers that need no training."""

from analogyzoo.plugin import Component, SolverOptions, hookimpl


class Chance(SolverOptions):
    """Ties all the choices."""

    implementation = "analogyzoo_solvers.baselines:ChanceSolver"
    baseline = True

    name: str = "chance"


class ContextBlind(SolverOptions):
    """Never looks at the context, and takes the choice whose pixels are the nearest to the other choices'."""

    implementation = "analogyzoo_solvers.baselines:BlindVote"
    baseline = True

    name: str = "context-blind"


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [Chance, ContextBlind]

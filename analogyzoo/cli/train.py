from pathlib import Path
from typing import Annotated

import typer

from analogyzoo.base.progress import console
from analogyzoo.cli.common import OverridesArgument, RecipeArgument, advising
lazy from analogyzoo.models.card import Card
lazy from analogyzoo.models.folder import CARD
lazy from analogyzoo.recipe import load_recipe
lazy from analogyzoo.training import train


def command(
    recipe: RecipeArgument,
    out: Annotated[Path, typer.Option(help="The run folder.")],
    overrides: OverridesArgument = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue the run in that folder, if any.")] = False,
) -> None:
    """Train a recipe."""
    resolved = load_recipe(recipe, overrides or ())  # a mistake is refused before torch loads
    with advising("Continue with --resume."):
        card = Card.read(train(resolved, out, resume=resume) / CARD)
    validated = "" if card.validation_accuracy is None else f", with {card.validation_accuracy:.1%} on validation"
    console.print(f"{out} holds the weights of step {card.step:,} of {card.steps_trained:,}{validated}.")

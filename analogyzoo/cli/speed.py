from typing import Annotated

import typer

from analogyzoo.cli.common import JsonOption, OverridesArgument, RecipeArgument, print_json
lazy from analogyzoo.recipe import load_recipe
lazy from analogyzoo.training.speed import measure_speed


def command(
    recipe: RecipeArgument,
    overrides: OverridesArgument = None,
    seconds: Annotated[float, typer.Option(min=0, help="How long to time training for.")] = 10,
    json: JsonOption = False,
) -> None:
    """Time a recipe's training and scoring on this machine."""
    resolved = load_recipe(recipe, overrides or ())
    speed = measure_speed(resolved, seconds=seconds)
    if json:
        return print_json(speed.model_dump())
    print(f"{speed.parameters:,} parameters on {speed.benchmark}; {speed.hardware}")
    print(
        f"Training: {speed.train_puzzles_per_second:.4g} puzzles/s in {speed.precision}, {speed.batch_size} at a time"
    )
    print(f"Waiting for data: {speed.data_wait:.1%} of that time")
    print(f"Evaluation: {speed.eval_puzzles_per_second:.4g} puzzles/s in float32")
    if speed.peak_memory_bytes:
        print(f"Peak memory: {speed.peak_memory_bytes / 1e9:.2f} GB")
    return None

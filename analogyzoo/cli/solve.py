from pathlib import Path
from typing import Annotated

import typer

from analogyzoo.base.errors import ZooError
from analogyzoo.base.progress import console
from analogyzoo.cli.common import JsonOption, free_name, print_json
lazy from analogyzoo.data.images import IMAGE_SUFFIXES
lazy from analogyzoo.models.folder import RECIPE, WEIGHTS
lazy from analogyzoo.models.trained import load_model
lazy from analogyzoo.recipe.registry import installed


def command(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="[MODEL] FILE...",
            help="Each puzzle: a picture of it, a folder of its pictures, or an .npz. A model may come first.",
        ),
    ],
    grid: Annotated[
        str | None, typer.Option(metavar="3x3", help="The puzzles' grid, where their pictures leave it open.")
    ] = None,
    draw: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Draw each puzzle as it was read, with its probabilities."),
    ] = None,
    json: JsonOption = False,
) -> None:
    """Answer puzzles. Choices are counted from 0."""
    model = files.pop(0) if _names_a_model(files[0], has_more=len(files) > 1) else None
    if not files:
        raise ZooError(f"'{model}' is a model. Give the puzzles to solve after it.")
    solver = load_model(model)
    answers = []
    faults = []
    for file in files:
        try:
            solution = solver.solve(file, grid)
        except ZooError as error:
            faults.append(str(error))
            continue
        answers.append(
            {
                "file": file,
                "answer": solution.answer,
                "name": solution.name,
                "grid": str(solution.question.grid),
                "scores": solution.scores,
                "probabilities": solution.probabilities,
                "colour_ignored": solution.colour_ignored,
            }
        )
        if solution.colour_ignored:
            console.print(f"{file} has colour, which '{solver.folder.name}' does not see.")
        if not json:
            print(f"{file}: {solution}")
        if draw:
            solution.draw().save(free_name(draw, Path(file).resolve().stem))
    if json:
        print_json(answers)
    if faults:
        raise ZooError("\n".join(faults))


def _names_a_model(first: str, has_more: bool) -> bool:
    """What is neither a file nor named like a puzzle is taken for a model, whose loading says what is wrong."""
    path = Path(first).expanduser()
    if first in installed().models() or path.name == WEIGHTS or (path / RECIPE).exists():
        return True
    return has_more and not path.exists() and path.suffix.lower() not in (*IMAGE_SUFFIXES, ".npz")

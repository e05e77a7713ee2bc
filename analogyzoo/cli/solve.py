from pathlib import Path
from typing import Annotated

import typer

from analogyzoo.base.errors import ZooError
from analogyzoo.base.progress import console
from analogyzoo.cli.common import JsonOption, ModelArgument, free_name, print_json


def command(
    model: ModelArgument,
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="An .npz, a stitched KiVA picture, or a folder of panels."),
    ],
    draw: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Draw each puzzle with its probabilities into this folder."),
    ] = None,
    json: JsonOption = False,
) -> None:
    """Answer puzzles. Choices are counted from 0."""
    from analogyzoo.models.trained import load_model

    solver = load_model(model)
    answers = []
    faults = []
    for file in files:
        try:
            solution = solver.solve(file)
        except ZooError as error:
            faults.append(str(error))
            continue
        answers.append(
            {
                "file": file,
                "answer": solution.answer,
                "scores": solution.scores,
                "probabilities": solution.probabilities,
                "colour_ignored": solution.colour_ignored,
            }
        )
        if solution.colour_ignored:
            console.print(f"{file} has colour, which '{solver.folder.name}' does not see.")
        if not json:
            print(f"{file}: choice {solution.answer} ({solution.probabilities[solution.answer]:.1%})")
        if draw:
            solution.draw().save(free_name(draw, Path(file).resolve().stem))
    if json:
        print_json(answers)
    if faults:
        raise ZooError("\n".join(faults))

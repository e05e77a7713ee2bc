"""How a puzzle is put to a vision-language model: its pictures, and the words that go with them."""

from string import Template, ascii_uppercase
from typing import Literal

from PIL.Image import Image

from analogyzoo.base.errors import ZooError
from analogyzoo.base.task import Task
from analogyzoo.data.drawing import draw_puzzle
from analogyzoo.data.split import Question

Presentation = Literal["sheet", "panels"]
PROMPT = (
    "This puzzle is a grid of $rows rows and $columns columns whose last cell is missing. $pictures "
    "Find the pattern in the grid, and the choice that completes it. "
    'You may reason first. End with a line of the form "Answer: X", where X is one of $letters.'
)
PICTURES = {
    "sheet": "The picture shows the grid on the left, and the lettered choices on the right.",
    "panels": "The first $context pictures are the grid's cells in reading order. The other $choices are the choices, "
    "in the order of their letters.",
}


def prompt_for(task: Task, presentation: Presentation, template: str | None = None) -> str:
    """Fills in `$rows`, `$columns`, `$context`, `$choices`, `$letters` and `$pictures`. All else stays as it is."""
    values = {
        "rows": task.rows,
        "columns": task.columns,
        "context": task.grid.context,
        "choices": task.choices,
        "letters": ", ".join(letters_for(task.choices)),
    }
    pictures = Template(PICTURES[presentation]).substitute(values)
    return Template(template or PROMPT).safe_substitute(values, pictures=pictures)


def pictures_for(question: Question, presentation: Presentation) -> list[Image]:
    if presentation == "panels":
        return list(question.panels)
    letters = letters_for(len(question.panels) - question.grid.context)
    return [draw_puzzle(question, letters, side=question.panels[0].width, caption_size=26)]


def letters_for(choices: int) -> str:
    if choices > len(ascii_uppercase):
        raise ZooError(f"a puzzle of {choices} choices is past the limit of {len(ascii_uppercase)} letters.")
    return ascii_uppercase[:choices]

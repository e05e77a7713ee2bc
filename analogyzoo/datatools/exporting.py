"""Any benchmark as pictures with ids and a prompt, for other harnesses."""

import json
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from pathlib import Path

from analogyzoo.base.progress import meter
from analogyzoo.base.storage import new_folder
from analogyzoo.data import Question, to_images
from analogyzoo.data.prompting import Presentation, letters_for, pictures_for, prompt_for
from analogyzoo.data.split import Record, in_batches, sample_across_slices
from analogyzoo.recipe import load_benchmark
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.recipe.registry import Registry

SIDE = 192
AT_ONCE = 32
"""So many puzzles' pictures are compressed side by side, which is most of the work."""
ENDLESS_COUNT = 1000
"""So many puzzles of an endless split are written, unless there is a limit."""


def export_pictures(
    benchmark: str | BenchmarkOptions,
    out: str | PathLike[str],
    split: str | None = None,
    limit: int | None = None,
    presentation: Presentation = "sheet",
    prompt: str | None = None,
    registry: Registry | None = None,
) -> int:
    """Write PNG files and `metadata.jsonl`, as a Hugging Face image folder, and return the number of puzzles.

    The files are numbered, since a puzzle's id may give its rule away.
    """
    options = load_benchmark(benchmark, registry=registry)
    built = options.build()
    split = built.find_split(split or options.scored_split)
    with new_folder(Path(out).expanduser()) as folder:
        puzzles = built.split(split, options.format._replace(size=SIDE))
        if puzzles.length is None:
            puzzles = built.split(split, options.format._replace(size=SIDE), limit or ENDLESS_COUNT)
        records = puzzles.records()
        chosen = sample_across_slices(records, limit)
        lines = []
        with meter("Exporting", len(chosen)) as progress, ThreadPoolExecutor() as pool:
            for indices in in_batches(chosen, AT_ONCE):
                saving = []
                for index in indices:
                    task = puzzles.task_of(index)
                    question = Question(task.grid, to_images(puzzles.batch([index]).panels[0]))
                    pictures = pictures_for(question, presentation)
                    names = [f"{index:06d}-{place:02d}.png" for place in range(len(pictures))]
                    saving += [
                        pool.submit(each.save, folder / name) for name, each in zip(names, pictures, strict=True)
                    ]
                    files = {"file_name": names[0]} if presentation == "sheet" else {"file_names": names}
                    about = {
                        "benchmark": options.title,
                        "split": split,
                        "prompt": prompt_for(task, presentation, prompt),
                    }
                    lines.append(_line(files, records[index], about))
                for each in saving:
                    each.result()
                progress.advance(len(indices))
        (folder / "metadata.jsonl").write_text("".join(lines), encoding="utf-8")
    return len(chosen)


def _line(files: Mapping[str, object], record: Record, about: Mapping[str, str]) -> str:
    truth = letters_for(record.choices)[record.answer] if record.answer >= 0 else None
    return json.dumps({**files, "id": record.id, **about, "truth": truth, "slices": record.slices}) + "\n"

"""A contact sheet of a benchmark's puzzles, with their answers and rules."""

from collections.abc import Collection
from textwrap import wrap

from PIL.Image import Image

from analogyzoo.data import Question, Split, to_images
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.data.drawing import draw_puzzle, tiled
from analogyzoo.data.split import Record, sample_across_slices
from analogyzoo.evaluation.results import Result
from analogyzoo.recipe import load_benchmark
from analogyzoo.recipe.benchmarks import BenchmarkOptions
from analogyzoo.recipe.registry import Registry

SIDE = 160


def contact_sheet(
    benchmark: str | BenchmarkOptions, split: str | None = None, count: int = 8, registry: Registry | None = None
) -> Image:
    """`count` puzzles from across a split, by default the one that is scored or else the first there is."""
    options = load_benchmark(benchmark, registry=registry)
    opened = options.build()
    usual = options.scored_split if options.scored_split in opened.splits() else opened.splits()[0]
    puzzles = opened.split(split or usual, options.format._replace(size=SIDE), count)
    records = puzzles.records()
    return tiled([drawn(puzzles, index, records[index]) for index in sample_across_slices(records, count)])


def drawn(split: Split, index: int, record: Record, taken: Collection[int] = ()) -> Image:
    """One puzzle with its answer and its rules, and with the choices that a model has `taken`."""
    facts = {**record.slices, **record.rules}
    title = "\n".join([record.id, *wrap(", ".join(f"{name}: {value}" for name, value in facts.items()), 100)])
    captions = list(map(str, range(record.choices)))
    if record.answer >= 0:
        captions[record.answer] += " (answer)"
    for choice in taken:
        captions[choice] += " (taken)"
    question = Question(split.task.grid, to_images(split.batch([index]).panels[0]))
    return draw_puzzle(question, captions, record.answer, title)


def mistakes(benchmark: Benchmark, result: Result, count: int) -> list[Image]:
    """Up to `count` puzzles that a result got wrong, spread over all that it did."""
    wrong = {id: taken for id, (answer, taken) in result.predictions.items() if taken != [answer]}
    if not wrong:
        return []
    split = benchmark.split(result.split, benchmark.options.format)
    found = [(index, record) for index, record in enumerate(split.records()) if record.id in wrong]
    chosen = [found[place] for place in sample_across_slices([record for _, record in found], count)]
    return [drawn(split, index, record, wrong[record.id]) for index, record in chosen]

"""A contact sheet of a benchmark's puzzles, with their answers and rules."""

from PIL.Image import Image

from analogyzoo.benchmarks import BenchmarkOptions
from analogyzoo.data import Question, to_images
from analogyzoo.data.split import sample_across_slices
from analogyzoo.pictures import draw_puzzle, tiled
from analogyzoo.recipe import load_benchmark
from analogyzoo.registry import Registry

SIDE = 160


def contact_sheet(
    benchmark: str | BenchmarkOptions, split: str | None = None, count: int = 8, registry: Registry | None = None
) -> Image:
    """`count` puzzles from across a split, by default the one that is scored or else the first there is."""
    options = load_benchmark(benchmark, registry=registry)
    opened = options.build()
    usual = options.scored_split if options.scored_split in opened.splits() else opened.splits()[0]
    puzzles = opened.peek(opened.find_split(split or usual), options.format._replace(size=SIDE), count)
    records, drawings = puzzles.records(), []
    for index in sample_across_slices(records, count):
        record, panels = records[index], to_images(puzzles.batch([index]).panels[0])
        title = f"{record.id}   {', '.join(record.slices.values())}\n{opened.rules(puzzles, index)}".strip()
        captions = [f"{choice}{' (answer)' * (choice == record.answer)}" for choice in range(options.task.choices)]
        drawings.append(draw_puzzle(Question(options.task.grid, panels), captions, record.answer, title))
    return tiled(drawings)

"""What benchmarks are made from. Nothing here imports torch."""

from analogyzoo.base.arrays import Array
from analogyzoo.base.statistics import blind_vote
from analogyzoo.base.storage import digest
from analogyzoo.data.benchmark import Benchmark
from analogyzoo.data.generated import GeneratedBenchmark
from analogyzoo.data.images import open_image, open_images, to_images, to_panels, to_png
from analogyzoo.data.impartial import impartial_choices
from analogyzoo.data.pictures.reading import PictureReader
from analogyzoo.data.prompting import pictures_for, prompt_for
from analogyzoo.data.readers.choices import read_choice
from analogyzoo.data.readers.files import Entry, FileBenchmark
from analogyzoo.data.readers.index import read_index
from analogyzoo.data.readers.matrices import ArrayBenchmark
from analogyzoo.data.readers.sources import Source
from analogyzoo.data.split import Batch, Puzzle, Question, Record, Split, split_named

__all__ = [
    "Array",
    "ArrayBenchmark",
    "Batch",
    "Benchmark",
    "Entry",
    "FileBenchmark",
    "GeneratedBenchmark",
    "PictureReader",
    "Puzzle",
    "Question",
    "Record",
    "Source",
    "Split",
    "blind_vote",
    "digest",
    "impartial_choices",
    "open_image",
    "open_images",
    "pictures_for",
    "prompt_for",
    "read_choice",
    "read_index",
    "split_named",
    "to_images",
    "to_panels",
    "to_png",
]

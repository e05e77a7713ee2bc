"""What benchmarks are made from. Nothing here imports torch."""

from analogyzoo.data.arrays import read_arrays
from analogyzoo.data.files import Entry, FileBenchmark
from analogyzoo.data.generated import GeneratedBenchmark
from analogyzoo.data.images import IMAGE_SUFFIXES, on_white, open_image, open_images, to_panel
from analogyzoo.data.questions import Question
from analogyzoo.data.sources import Source
from analogyzoo.data.split import Array, Batch, Benchmark, Puzzle, Record, Split
from analogyzoo.storage import digest

__all__ = [
    "IMAGE_SUFFIXES",
    "Array",
    "Batch",
    "Benchmark",
    "Entry",
    "FileBenchmark",
    "GeneratedBenchmark",
    "Puzzle",
    "Question",
    "Record",
    "Source",
    "Split",
    "digest",
    "on_white",
    "open_image",
    "open_images",
    "read_arrays",
    "to_panel",
]

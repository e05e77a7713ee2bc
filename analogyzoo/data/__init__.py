"""What benchmarks are made from. Nothing here imports torch."""

from analogyzoo.base.statistics import blind_vote, wilson_interval
from analogyzoo.base.storage import cache_folder, digest
from analogyzoo.data.generated import GeneratedBenchmark
from analogyzoo.data.images import IMAGE_SUFFIXES, on_white, open_image, open_images, to_images, to_panel, to_panels
from analogyzoo.data.questions import Question
from analogyzoo.data.readers.arrays import Arrays, grey_panels, read_arrays
from analogyzoo.data.readers.files import GENERATED, Entry, FileBenchmark
from analogyzoo.data.readers.index import INDEX_SUFFIXES, lettered, read_index, read_json, whole_number
from analogyzoo.data.readers.matrices import ArrayBenchmark
from analogyzoo.data.readers.sources import Source
from analogyzoo.data.split import Array, Batch, Benchmark, Puzzle, Record, Split, split_named

__all__ = [
    "GENERATED",
    "IMAGE_SUFFIXES",
    "INDEX_SUFFIXES",
    "Array",
    "ArrayBenchmark",
    "Arrays",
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
    "blind_vote",
    "cache_folder",
    "digest",
    "grey_panels",
    "lettered",
    "on_white",
    "open_image",
    "open_images",
    "read_arrays",
    "read_index",
    "read_json",
    "split_named",
    "to_images",
    "to_panel",
    "to_panels",
    "whole_number",
    "wilson_interval",
]

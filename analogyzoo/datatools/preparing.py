"""Downloads a benchmark if need be, checks every file, and converts it into the cache."""

from collections.abc import Sequence
from os import PathLike
from typing import NamedTuple

from analogyzoo.base.errors import ZooError, unknown
from analogyzoo.base.progress import console
from analogyzoo.base.task import PanelFormat
from analogyzoo.data.readers.files import downloads_folder
from analogyzoo.data.split import SPLITS, split_named
from analogyzoo.datatools.downloading import download
from analogyzoo.recipe import load_benchmark, load_recipe
from analogyzoo.recipe.benchmarks import BenchmarkOptions, FileOptions
from analogyzoo.recipe.registry import Registry


class Prepared(NamedTuple):
    split: str
    size: int | None
    """None if endless."""
    official_size: int | None


def prepare(
    benchmark: str | BenchmarkOptions,
    splits: Sequence[str] = (),
    recipe: str | PathLike[str] | None = None,
    registry: Registry | None = None,
) -> list[Prepared]:
    """Convert to the panel size of `recipe`, or else to the benchmark's usual one."""
    options = load_benchmark(benchmark, registry=registry)
    if wrong := [split for split in splits if not split_named(split)]:
        raise ZooError(unknown("split", wrong[0], SPLITS))
    splits = [split_named(split) or split for split in splits]
    format = _format_of(recipe, options, registry) if recipe else options.format
    if isinstance(options, FileOptions) and options.path is None:
        _fetch(options, splits or SPLITS)
    opened = options.build()
    return [
        Prepared(split, opened.split(split, format).length, opened.official_size(split))
        for split in splits or opened.splits()
    ]


def _format_of(recipe: str | PathLike[str], options: BenchmarkOptions, registry: Registry | None) -> PanelFormat:
    encoder = load_recipe(recipe, registry=registry).encoder
    if options.format.channels == 3:
        encoder = encoder.in_colour()
    return encoder.build(options.task.grid).format


def _fetch(options: FileOptions, splits: Sequence[str]) -> None:
    addresses = [address for split in splits for address in options.public_files(split)]
    folder = downloads_folder(options)
    if addresses:
        console.print(f"Downloading '{options.name}' into {folder}. Its terms: {options.terms}")
    for address in dict.fromkeys(addresses):
        try:
            download(address, folder)
        except ZooError as error:
            raise ZooError(
                f"{error} Try again, or get the files yourself and give them as {options.name}=PATH. {options.download}"
            ) from None

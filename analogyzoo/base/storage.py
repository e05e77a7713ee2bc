"""Hashing, versioned files, and writes that are whole or absent."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from analogyzoo.base.errors import ZooError


def digest(*parts: object) -> str:
    """A short hash of bytes and of JSON-like values."""
    state = hashlib.sha256()
    for part in parts:
        state.update(part if isinstance(part, bytes) else json.dumps(part, sort_keys=True).encode())
    return state.hexdigest()[:16]


def file_digest(path: Path) -> str:
    """The `digest` of a file's bytes, which need not fit in memory."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a scratch folder that becomes `path` only if the block finishes. Nothing is overwritten."""
    if path.exists() and (path.is_file() or any(path.iterdir())):
        raise ZooError(f"{path} is not empty. Give a new folder.")
    path = path.resolve()
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    scratch.mkdir(parents=True)
    try:
        yield scratch
        path.mkdir(exist_ok=True)  # and not replaced, for it may be the working folder
        for made in scratch.iterdir():
            shutil.move(made, path)
    finally:
        shutil.rmtree(scratch)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


class Stored(BaseModel):
    """A JSON file. Subclasses declare its version as the field `format`."""

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        path = Path(path).expanduser()
        return cls.parse(path.read_bytes(), path)

    @classmethod
    def parse(cls, content: str | bytes, path: Path) -> Self:
        try:
            return cls.model_validate_json(content)
        except ValidationError as error:
            problem = min(error.errors(), key=lambda problem: problem["loc"] != ("format",))
            if problem["loc"] == ("format",):
                raise ZooError(f"{path} is in format {problem['input']}. Upgrade analogyzoo to read it.") from None
            raise ZooError(f"{path} is damaged: {'.'.join(map(str, problem['loc']))} {problem['msg']}.") from None

    def write(self, path: str | PathLike[str]) -> None:
        write_text(Path(path).expanduser(), self.model_dump_json() + "\n")

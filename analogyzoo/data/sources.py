"""The files below a folder or inside an archive, read without unpacking."""

import json
import lzma
import os
import tarfile
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePosixPath

from analogyzoo.errors import ZooError
from analogyzoo.storage import cache_folder, digest, write_text

MAX_FILE_BYTES = 256 * 2**20


class Source(ABC):
    def __init__(self, path: Path) -> None:
        self.path = path

    @staticmethod
    def at(path: Path) -> "Source":
        if path.is_dir():
            return Folder(path)
        if not path.exists():
            raise ZooError(f"{path} does not exist.")
        return Zip(path) if path.suffix.lower() == ".zip" else Tar(path)

    @cached_property
    def names(self) -> list[str]:
        """Every file's relative POSIX path, sorted, without what macOS and editors leave behind."""
        return sorted(name for name in self._list() if not _is_litter(name))

    def stamp(self, names: Collection[str]) -> str:
        """A hash that changes when one of these files does."""
        return digest(str(self.path.resolve()), _state(self.path), sorted(names))

    def read_one(self, name: str) -> bytes:
        return next(self.read([name]))[1]

    def show(self, name: str) -> str:
        return str(self.path / name)

    @abstractmethod
    def read(self, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
        """The content of each file, in whichever order is the quickest."""

    @abstractmethod
    def _list(self) -> Iterator[str]: ...

    def _check_size(self, name: str, size: int) -> None:
        check_size(size, f"{self.show(name)}: ")

    @contextmanager
    def _unpacking(self) -> Iterator[None]:
        try:
            yield
        except (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError) as error:
            reason = str(error).splitlines()[0].rstrip(":")
            raise ZooError(f"{self.path} is not a folder or an intact zip or tar archive ({reason}).") from None


class Folder(Source):
    def stamp(self, names: Collection[str]) -> str:
        return digest(str(self.path.resolve()), [(name, _state(self.path / name)) for name in sorted(names)])

    def read(self, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
        for name in names:
            self._check_size(name, (self.path / name).stat().st_size)
            yield name, (self.path / name).read_bytes()

    def _list(self) -> Iterator[str]:
        visited = set()
        for folder, subfolders, files in os.walk(self.path, followlinks=True):
            if (real := Path(folder).resolve()) in visited:  # reached again through a link
                subfolders.clear()
                continue
            visited.add(real)
            subfolders[:] = sorted(name for name in subfolders if not _is_litter(name))
            prefix = Path(folder).relative_to(self.path).as_posix()
            yield from (name if prefix == "." else f"{prefix}/{name}" for name in files)


class Zip(Source):
    def read(self, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
        with self._unpacking(), zipfile.ZipFile(self.path) as archive:
            for name in names:
                self._check_size(name, archive.getinfo(name).file_size)
                yield name, archive.read(name)

    def _list(self) -> Iterator[str]:
        with self._unpacking(), zipfile.ZipFile(self.path) as archive:
            yield from (member.filename for member in archive.infolist() if not member.is_dir())


class Tar(Source):
    def read(self, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
        wanted = set(names)
        for name, member, archive in self._members():
            if name in wanted and (stream := archive.extractfile(member)):
                self._check_size(name, member.size)
                wanted.remove(name)
                with self._unpacking():
                    content = stream.read()
                yield name, content
            if not wanted:
                return

    def _list(self) -> Iterator[str]:
        """Listing costs a pass over the whole archive, so the list is cached."""
        listing = cache_folder() / "listings" / f"{self.stamp(())}.json"
        if not listing.exists():
            write_text(listing, json.dumps([name for name, _, _ in self._members()]))
        yield from json.loads(listing.read_bytes())

    def _members(self) -> Iterator[tuple[str, tarfile.TarInfo, tarfile.TarFile]]:
        with self._unpacking(), tarfile.open(self.path) as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # or a million of them pile up
                if member.isfile():
                    yield str(PurePosixPath(member.name)), member, archive


def check_size(size: int, subject: str = "") -> None:
    if size > MAX_FILE_BYTES:
        raise ZooError(f"{subject}larger than the limit of {MAX_FILE_BYTES >> 20} MB for one file.")


def _is_litter(name: str) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in name.split("/"))


def _state(path: Path) -> tuple[int, int, int]:
    stat = path.stat()
    return stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns

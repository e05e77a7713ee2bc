"""The files below a folder or inside an archive, read without unpacking."""

import gzip
import lzma
import os
import tarfile
import zipfile
import zlib
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from analogyzoo.base.cache import cache_folder, make_writable, memoised
from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import digest, file_digest, replacing
from analogyzoo.data.images import IMAGE_SUFFIXES
from analogyzoo.data.readers.index import INDEX_SUFFIXES
from analogyzoo.data.split import in_batches

MAX_FILE_BYTES = 256 * 2**20
ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2")


class Source(ABC):
    def __init__(self, path: Path) -> None:
        self.path = path

    @staticmethod
    def at(path: Path) -> Source:
        if path.is_dir():
            return Folder(path)
        if not path.exists():
            raise ZooError(f"{path} does not exist.")
        return {".zip": Zip, ".parquet": SingleFile}.get(path.suffix.lower(), Tar)(path)

    @cached_property
    def names(self) -> list[str]:
        """Every file's relative POSIX path, sorted, without what macOS and editors leave behind."""
        return sorted(name for name in self._list() if not _is_litter(name))

    def pictures(self) -> list[str]:
        return [name for name in self.names if name.lower().endswith(IMAGE_SUFFIXES)]

    def tables(self) -> list[str]:
        return list(filter(self.is_table, self.names))

    @staticmethod
    def is_table(name: str) -> bool:
        return name.lower().endswith(INDEX_SUFFIXES)

    def __contains__(self, name: str) -> bool:
        place = bisect_left(self.names, name)
        return place < len(self.names) and self.names[place] == name

    def stamp(self, names: Collection[str]) -> str:
        """A hash of content, which changes when one of these files does."""
        return memoised(digest("content", _state(self.path)), lambda: file_digest(self.path))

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
        except (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, gzip.BadGzipFile, EOFError) as error:
            reason = str(error).splitlines()[0].rstrip(":")
            raise ZooError(f"{self.path} is not a folder or an intact zip or tar archive ({reason}).") from None


class Folder(Source):
    def stamp(self, names: Collection[str]) -> str:
        return digest(*map(self._stamp_of_some, in_batches(names, 10_000)))

    def read(self, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
        for name in names:
            self._check_size(name, (self.path / name).stat().st_size)
            yield name, (self.path / name).read_bytes()

    def _stamp_of_some(self, names: list[str]) -> str:
        """The files are read again only if the file system says that one was touched."""
        paths = [self.path / name for name in names]
        return memoised(digest("contents", list(map(_state, paths))), lambda: digest(list(map(file_digest, paths))))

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


class SingleFile(Folder):
    """One file, as if nothing else lay in its folder."""

    def __init__(self, path: Path) -> None:
        super().__init__(path.parent)
        self.file = path.name

    def _list(self) -> Iterator[str]:
        yield self.file


class FolderOfArchives(Source):
    """A folder with some of its archives opened. Their files are named `archive.zip/file`."""

    def __init__(self, folder: Source, archives: Collection[str]) -> None:
        super().__init__(folder.path)
        self.parts = {f"{name}/": Source.at(folder.path / name) for name in archives} | {"": folder}

    def stamp(self, names: Collection[str]) -> str:
        return digest([part.stamp(own) for _, part, own in self._shares(names)])

    def read(self, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
        for prefix, part, own in self._shares(names):
            yield from ((prefix + name, content) for name, content in part.read(own))

    def _list(self) -> Iterator[str]:
        return (prefix + name for prefix, part in self.parts.items() for name in part.names)

    def _shares(self, names: Collection[str]) -> Iterator[tuple[str, Source, list[str]]]:
        for prefix, part in self.parts.items():
            if own := [name.removeprefix(prefix) for name in names if name.startswith(prefix)]:
                yield prefix, part, own
            names = [name for name in names if not name.startswith(prefix)]


class Zip(Source):
    def read(self, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
        with self._unpacking(), zipfile.ZipFile(self.path) as archive:
            members = {_zipped_name(member): member for member in archive.infolist()}
            for name in names:
                self._check_size(name, members[name].file_size)
                yield name, archive.read(members[name])

    def _list(self) -> Iterator[str]:
        with self._unpacking(), zipfile.ZipFile(self.path) as archive:
            yield from (_zipped_name(member) for member in archive.infolist() if not member.is_dir())


def _zipped_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names and does not flag them as such."""
    flagged = member.flag_bits & 0x800
    return member.filename if flagged else member.filename.encode("cp437").decode(errors="replace")


class Tar(Source):
    def read(self, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
        wanted = set(names)
        for name, member, archive in self._members() if wanted else ():
            if name in wanted and (stream := archive.extractfile(member)):
                self._check_size(name, member.size)
                wanted.remove(name)
                with self._unpacking():
                    content = stream.read()
                yield name, content
            if not wanted:
                return

    def read_one(self, name: str) -> bytes:
        """An index would cost a pass over the archive at every opening, so it is cached."""
        copy = cache_folder() / "listings" / digest(self.stamp(()), name)
        if not copy.exists():
            make_writable(copy.parent)
            with replacing(copy) as scratch:
                scratch.write_bytes(super().read_one(name))
        return copy.read_bytes()

    def _list(self) -> Iterator[str]:
        """Listing costs a pass over the whole archive, so the list is cached."""
        yield from memoised(digest("listing", self.stamp(())), lambda: [name for name, _, _ in self._members()])

    def _members(self) -> Iterator[tuple[str, tarfile.TarInfo, tarfile.TarFile]]:
        with self._unpacking(), tarfile.open(self.path) as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # or a million of them pile up
                if member.isfile():
                    yield member.name.removeprefix("./"), member, archive
            # Cut or garbled at a header, a tar seems to end there. A real end is marked with zeros.
            marker = archive.fileobj.read(tarfile.BLOCKSIZE) if archive.fileobj else b""
            if marker != bytes(tarfile.BLOCKSIZE):
                raise EOFError("it ends early")


def check_size(size: int, subject: str = "") -> None:
    if size > MAX_FILE_BYTES:
        raise ZooError(f"{subject}larger than the limit of {MAX_FILE_BYTES >> 20} MB for one file.")


def _is_litter(name: str) -> bool:
    return "/." in f"/{name}" or "/__MACOSX/" in f"/{name}/"


def _state(path: Path) -> tuple[str, int, int, int]:
    stat = path.stat()
    return str(path.absolute()), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns

"""Files that users name with `--out`. A command replaces only what it wrote itself, unless it is told to."""

from contextlib import suppress
from pathlib import Path

from analogyzoo.base.cache import memo_path
from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import digest, file_digest, replacing, write_text


class Output:
    """Create it before the work, so that a refusal comes at once."""

    def __init__(self, path: Path, command: str, overwrite: bool = False) -> None:
        self.path = path.expanduser()
        self.command = command
        self.overwrite = overwrite
        self._check()

    def write(self, content: bytes) -> None:
        self._check()  # the file may have appeared during the work
        with replacing(self.path) as scratch:
            scratch.write_bytes(content)
        with suppress(OSError):  # without a receipt, the next write is refused
            write_text(self._receipt(), "true")

    def _check(self) -> None:
        if self.path.is_dir():
            raise ZooError(f"{self.path} is a folder. Give --out a file's name.")
        if self.path.exists() and not (self.overwrite or self._receipt().exists()):
            raise ZooError(
                f"{self.path} exists, and is not an unchanged output of `{self.command}`. "
                "Give --out another name, or add --overwrite."
            )

    def _receipt(self) -> Path:
        """An entry in the cache which shows that this command wrote this content at this path."""
        return memo_path(digest("output", self.command, str(self.path.resolve()), file_digest(self.path)))

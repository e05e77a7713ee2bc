"""Fetches public files, with progress, and takes an interrupted download up where it stopped."""

import os
import shutil
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from filelock import FileLock
from rich.progress import DownloadColumn, Progress

from analogyzoo.base.errors import ZooError
from analogyzoo.base.progress import console
from analogyzoo.base.storage import check_room

HUB = "hf://datasets/"
TIMEOUT = 60


def download(address: str, folder: Path) -> None:
    """Fetch a URL, or `hf://datasets/OWNER/NAME/PATTERN`, into `folder` unless it is there."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if address.startswith(HUB):
            _from_hub(address, folder)
        elif not (path := folder / address.rpartition("/")[2]).exists():
            try:
                _from_url(address, path)
            except (URLError, HTTPException, ConnectionError, TimeoutError) as error:
                raise ZooError(f"{address} could not be downloaded ({error}).") from None


def _from_hub(address: str, folder: Path) -> None:
    from huggingface_hub import snapshot_download

    owner, name, pattern = address.removeprefix(HUB).split("/", 2)
    try:
        snapshot_download(
            f"{owner}/{name}",
            repo_type="dataset",
            allow_patterns=pattern,
            local_dir=folder,
            endpoint=os.environ.get("HF_ENDPOINT"),
        )
    except Exception as error:  # its errors come from whichever HTTP library its version uses
        raise ZooError(f"{owner}/{name} could not be downloaded from the Hub ({str(error).splitlines()[0]}).") from None
    if not any(folder.glob(pattern)):
        raise ZooError(f"{owner}/{name} on the Hub gave no file like {pattern}.")


def _from_url(url: str, path: Path) -> None:
    partial, tag = path.with_name(f".{path.name}.partial"), path.with_name(f".{path.name}.etag")
    start = partial.stat().st_size if partial.exists() and tag.exists() else 0
    # With If-Range, a server whose file has changed sends all of the new one.
    headers = {"Range": f"bytes={start}-", "If-Range": tag.read_text()} if start else {}
    try:
        response = urlopen(Request(url, headers=headers), timeout=TIMEOUT)
    except HTTPError as error:
        if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            partial.unlink()
        raise
    start *= response.status == HTTPStatus.PARTIAL_CONTENT
    length = response.length
    check_room(path.parent, length or 0)
    tag.write_text(response.headers.get("ETag") or response.headers.get("Last-Modified") or "")
    with (
        response,
        partial.open("ab" if start else "wb") as file,
        Progress(*Progress.get_default_columns(), DownloadColumn(), console=console) as bar,
    ):
        task = bar.add_task(path.name, total=length and start + length, completed=start)
        shutil.copyfileobj(bar.wrap_file(response, task_id=task) if length else response, file)
    if length and partial.stat().st_size < start + length:
        raise ConnectionError("it was cut short; run this again to resume")
    partial.rename(path)
    tag.unlink()

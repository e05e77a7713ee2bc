"""Fetches public files. They gather in a hidden folder, where they resume, and come into view only when complete."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from filelock import FileLock
lazy from huggingface_hub import HfApi, get_session
lazy from huggingface_hub.file_download import http_get

from analogyzoo.base.cache import check_room, make_writable
from analogyzoo.base.errors import ZooError
from analogyzoo.base.storage import digest, write_text

HUB = "hf://datasets/"
GIT = "git+"
BOOKKEEPING = ".downloading"
"""It holds the lock, a folder for each unfinished address, and the list of files for each finished one."""


def download(address: str, folder: Path) -> None:
    """Fetch a URL, `hf://datasets/OWNER/NAME/PATTERN` or `git+URL#FOLDER` into `folder`, unless it is there."""
    staging = folder / BOOKKEEPING / digest(address)
    listing = staging.with_suffix(".txt")
    make_writable(staging.parent)
    with FileLock(staging.parent / "lock"):
        if listing.exists() and all((folder / name).exists() for name in _listed(listing)):
            return
        staging.mkdir(exist_ok=True)
        fetch = {"hf": _from_hub, "git": _from_git}.get(re.split("[:+]", address)[0], _from_url)
        try:
            names = fetch(address, staging, folder)
        except ZooError:
            raise
        except Exception as error:  # it comes from whichever HTTP library the Hub's client uses
            reason = str(error).strip().partition("\n")[0] or type(error).__name__
            raise ZooError(f"{address} could not be downloaded ({reason}).") from None
        fetched = [name for name in names if (staging / name).exists()]
        earlier = _listed(listing) if listing.exists() else []
        write_text(listing, "\n".join(sorted({*earlier, *fetched})))
        for name in fetched:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).replace(folder / name)
        shutil.rmtree(staging, ignore_errors=True)  # Windows refuses to delete git's read-only files


def remove_downloads(folder: Path) -> None:
    """Remove what `download` put into a folder, and the folder itself if that was all."""
    for listing in folder.glob(f"{BOOKKEEPING}/*.txt"):
        for name in _listed(listing):
            (folder / name).unlink(missing_ok=True)
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):
                    (folder / parent).rmdir()
    shutil.rmtree(folder / BOOKKEEPING, ignore_errors=True)
    with suppress(OSError):
        folder.rmdir()


def _listed(listing: Path) -> list[str]:
    return listing.read_text(encoding="utf-8").splitlines()


def _from_hub(address: str, staging: Path, folder: Path) -> list[str]:
    """File by file, because `snapshot_download` takes a lost connection for success if its folder holds anything."""
    owner, name, pattern = address.removeprefix(HUB).split("/", 2)
    repository = f"{owner}/{name}"
    api = HfApi(endpoint=os.environ.get("HF_ENDPOINT"))
    files = [file for file in api.list_repo_files(repository, repo_type="dataset") if fnmatch(file, pattern)]
    if not files:
        raise ZooError(f"{repository} on the Hub has no file like {pattern}.")
    for file in files:
        if not (folder / file).exists():
            api.hf_hub_download(repository, file, repo_type="dataset", local_dir=staging)
    return files


def _from_url(url: str, staging: Path, folder: Path) -> list[str]:
    name = url.rpartition("/")[2]
    if (folder / name).exists():
        return [name]
    response = get_session().request("HEAD", url, timeout=60)
    if response.status_code >= 400:
        raise ZooError(f"{url} could not be downloaded (HTTP {response.status_code}).")
    size = int(response.headers.get("Content-Length", 0)) if response.status_code == 200 else 0
    # The partial file is named after the server's version, so that a changed file starts afresh.
    version = response.headers.get("ETag") or response.headers.get("Last-Modified")
    partial = staging / f"{digest(version, size)}.partial"
    with partial.open("ab" if version else "wb") as file:
        check_room(staging, size - file.tell())
        http_get(url, file, resume_size=file.tell(), expected_size=size or None, displayed_filename=name)
    partial.rename(staging / name)
    return [name]


def _from_git(address: str, staging: Path, folder: Path) -> list[str]:
    """A sparse clone, which transfers one folder of a large repository and nothing else."""
    if not shutil.which("git"):
        raise ZooError("this download needs `git`, which is not installed.")
    url, _, wanted = address.removeprefix(GIT).partition("#")
    shutil.rmtree(staging)
    for arguments in (
        ["clone", "--depth=1", "--filter=blob:none", "--sparse", "--", url, str(staging)],
        ["-C", str(staging), "sparse-checkout", "set", "--", wanted],
    ):
        done = subprocess.run(["git", *arguments], capture_output=True, text=True, stdin=subprocess.DEVNULL)
        if done.returncode:
            raise ZooError(f"{url} could not be downloaded ({done.stderr.strip().splitlines()[-1]}).")
    names = [file.relative_to(staging).as_posix() for file in (staging / wanted).rglob("*") if file.is_file()]
    if not names:
        raise ZooError(f"{url} has no folder {wanted}.")
    return [name for name in names if not (folder / name).exists()]

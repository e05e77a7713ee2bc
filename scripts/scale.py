"""The time and peak memory of converting a tar archive of many RAVEN-format puzzles."""

import argparse
import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import numpy as np

from analogyzoo.datatools import generate

DISTINCT = 140


def write_archive(path: Path, count: int, side: int) -> None:
    """A few generated puzzles, over and over under new ids. `side` 160 is the real size."""
    generate("raven-synth", path.parent / "few", splits=["test"], count=DISTINCT)
    files = []
    for file in sorted(path.parent.glob("few/*/*.npz")):
        arrays = np.load(file)
        content = io.BytesIO()
        image = arrays["image"][:, :: 160 // side, :: 160 // side]
        np.savez_compressed(content, image=image, target=arrays["target"], meta_matrix=arrays["meta_matrix"])
        files.append((file.parent.name, content.getvalue()))
    with tarfile.open(path, "w", format=tarfile.USTAR_FORMAT) as archive:
        for id in range(count):
            layout, content = files[id % DISTINCT]
            member = tarfile.TarInfo(f"I-RAVEN/{layout}/RAVEN_{id}_train.npz")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
            archive.members.clear()


def measure(count: int, side: int, folder: Path) -> str:
    write_archive(folder / "puzzles.tar", count, side)
    code = (
        "import sys; from analogyzoo.recipe import load_benchmark; from analogyzoo.base.task import PanelFormat;"
        f"print(len(load_benchmark(sys.argv[1]).build().split('train', PanelFormat({min(side, 80)}, 1)).records()))"
    )
    began = time.perf_counter()
    cache = folder / "cache"
    command = [sys.executable, "-c", code, f"i-raven={folder / 'puzzles.tar'}"]
    process = subprocess.Popen(command, env=os.environ | {"ANALOGYZOO_CACHE": str(cache)}, stdout=subprocess.PIPE)
    _, status, usage = os.wait4(process.pid, 0)
    if status or int(process.stdout.read()) != count:
        sys.exit("the conversion failed")
    size = sum(file.stat().st_size for file in cache.rglob("*.arrow"))
    seconds = time.perf_counter() - began
    return (
        f"{count:,} puzzles of {side} px: {seconds:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} s"
        f" of CPU, peak memory {usage.ru_maxrss / 1e6:.2f} GB, cache {size / count:,.0f} bytes a puzzle"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[70_000, 700_000])
    parser.add_argument("--side", type=int, default=160, help="of the panels in the files; smaller is quicker")
    given = parser.parse_args()
    for each in given.counts:
        with tempfile.TemporaryDirectory() as scratch:
            print(measure(each, given.side, Path(scratch)), flush=True)

"""Kills a command with SIGKILL at random moments, runs it again each time, and compares it with an unbroken run."""

import argparse
import hashlib
import multiprocessing
import os
import random
import sys
import tempfile
import time
from pathlib import Path

os.environ |= {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""}  # before torch loads

import torch._dynamo  # noqa: F401  # with the trainer, loaded once here and not after every kill
from safetensors.numpy import load_file

import analogyzoo.training  # noqa: F401
from analogyzoo.cli import main

RECIPE = """
extends: drnet-small
benchmark: {validation_size: 7, test_size: 7}
encoder: {first: {size: 32, dropout: 0.1}, second: {size: 32, width: 32}}
train: {batch_size: 4, validate_every: 5, checkpoint_every: 1}
"""
COMMANDS = {
    "train": "train {recipe} train.steps={steps} --resume",
    "sweep": "sweep {recipe} train.steps={half} encoder.fusion=sum,lin",
    "leaderboard": "leaderboard train.steps={half} --recipe {recipe} --benchmark raven-synth --limit 7 --seeds 2",
}


def start(arguments: list[str], out: Path) -> multiprocessing.process.BaseProcess:
    def run() -> None:
        sys.argv, sys.stdout = ["analogyzoo", *arguments, "--out", str(out)], sys.stderr
        main()

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    return process


def saved(out: Path) -> set[int]:
    return {file.stat().st_mtime_ns for file in out.rglob("model.json")}


def weights(out: Path) -> dict[str, str]:
    """A hash of the tensors of every checkpoint."""
    return {
        str(file.relative_to(out)): hashlib.sha256(
            b"".join(tensor.tobytes() for _, tensor in sorted(load_file(file).items()))
        ).hexdigest()
        for file in out.rglob("[!.]*.safetensors")
    }


def trial(name: str, kills: int, folder: Path) -> str:
    (recipe := folder / "recipe.yaml").write_text(RECIPE)
    steps, moments, during_a_save = 10 * kills + 10, random.Random(0), 0
    arguments = [word.format(recipe=recipe, steps=steps, half=steps // 2) for word in COMMANDS[name].split()]
    whole, broken = folder / "whole", folder / "broken"
    for kill in range(kills):
        before, process = saved(broken), start(arguments, broken)
        while process.is_alive() and saved(broken) == before:  # until it is training again
            time.sleep(0.005)
        time.sleep(moments.uniform(0, 0.15))
        while kill % 2 and process.is_alive() and not any(broken.rglob(f".*.safetensors.{process.pid}.partial")):
            pass  # every other kill waits for a save to begin
        if not process.is_alive():
            sys.exit(f"{name} ended by itself before kill {kill + 1}")
        process.kill()
        process.join()
        during_a_save += any(broken.rglob(f".*.{process.pid}.partial"))
    for out in (broken, whole):
        (process := start(arguments, out)).join()
        if process.exitcode:
            sys.exit(f"{name} failed")
    if not weights(whole) or weights(whole) != weights(broken):
        sys.exit(f"{name}: the weights differ")
    return f"{name}: identical after {kills} kills, {during_a_save} of them during a save"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="+", choices=COMMANDS)
    parser.add_argument("--kills", type=int, default=30)
    given = parser.parse_args()
    for command in given.commands:
        with tempfile.TemporaryDirectory() as scratch:
            print(trial(command, given.kills, Path(scratch)), flush=True)

"""Signals a command's process group at random moments, reruns it each time, and compares it with an unbroken run.

After SIGKILL it must go on from its last checkpoint. On SIGTERM and SIGINT it must also save before it ends.
"""

import argparse
import hashlib
import json
import multiprocessing
import os
import random
import signal
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

os.environ |= {"OMP_NUM_THREADS": "1", "ANALOGYZOO_DEVICE": "cpu"}  # before torch loads

import torch._dynamo  # noqa: F401  # with the trainer, loaded once here and not after every kill
from safetensors.numpy import load_file

import analogyzoo.training  # noqa: F401
from analogyzoo.cli import main

RECIPE = """
benchmark: {{name: raven-synth, validation_size: 32, test_size: 7}}
encoder:
  name: dual-stream
  first: {{size: 32, blocks: [[8, 2]], kernel: 3}}
  second: {{size: 32, patch: 16, width: 32, depth: 1}}
reasoner: {{name: rule-extractor, blocks: [[8, 8]], kernel: 3, classifier: [16]}}
loss: cross-entropy
train:
  batch_size: 2
  accumulation: 2
  optimizer: {{name: muon}}
  augment: {{flip_horizontal: 0.3, shuffle_choices: true}}
  workers: {workers}
  validate_every: {validate_every}
  checkpoint_every: {checkpoint_every}
"""
COMMANDS = {
    "train": "train {recipe} train.steps={steps} --resume",
    "sweep": "sweep {recipe} train.steps={half} encoder.fusion=sum,lin",
    "leaderboard": "leaderboard train.steps={half} --recipe {recipe} --benchmark raven-synth --limit 7 --seeds 2",
}
STEPS_PER_KILL = 30
PATIENCE = 60
"""The seconds in which a command must end after a signal."""


def start(arguments: list[str], out: Path) -> multiprocessing.process.BaseProcess:
    def run() -> None:
        os.setsid()
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
        sys.argv = ["analogyzoo", *arguments, "--out", str(out)]
        sys.stdout = sys.stderr
        main()

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    return process


def logged_steps(out: Path) -> int:
    """Over all the runs below `out`."""
    logs = [file.read_text().split("\n")[:-1] for file in out.rglob("metrics.jsonl")]
    return sum(json.loads(lines[-1])["step"] for lines in logs if lines)


def saved_steps(out: Path) -> int:
    return sum(json.loads(file.read_bytes())["steps_trained"] for file in out.rglob("model.json"))


def weights(out: Path) -> dict[str, str]:
    """A hash of the tensors of every checkpoint."""
    return {
        str(file.relative_to(out)): hashlib.sha256(
            b"".join(tensor.tobytes() for _, tensor in sorted(load_file(file).items()))
        ).hexdigest()
        for file in out.rglob("[!.]*.safetensors")
    }


def interrupt(arguments: list[str], out: Path, number: signal.Signals, delay: float, during_a_save: bool) -> bool:
    """Run the command until it has trained a little, and signal it. Returns whether that cut a save short."""
    before = logged_steps(out)
    process = start(arguments, out)
    while process.is_alive() and logged_steps(out) <= before:
        time.sleep(0.005)
    time.sleep(delay)
    while during_a_save and process.is_alive() and not any(out.rglob(f".*.safetensors.{process.pid}.partial")):
        pass
    if not process.is_alive():
        sys.exit("the command ended before its signal")
    reached = logged_steps(out)
    os.killpg(process.pid, number)
    process.join(PATIENCE)
    if process.is_alive():
        os.killpg(process.pid, signal.SIGKILL)
        sys.exit(f"the command hung after {number.name}")
    if number != signal.SIGKILL and saved_steps(out) < reached:
        sys.exit(f"the command did not save on {number.name}")
    return any(out.rglob(f".*.{process.pid}.partial"))


def trial(name: str, kills: int, number: signal.Signals, workers: int, folder: Path) -> str:
    steps = STEPS_PER_KILL * kills + 10
    is_abrupt = number == signal.SIGKILL
    # With a signal that can be caught, nothing but the signal may cause a save.
    intervals = {"validate_every": 15 if is_abrupt else steps, "checkpoint_every": 1 if is_abrupt else steps}
    recipe = folder / "recipe.yaml"
    recipe.write_text(RECIPE.format(workers=workers, **intervals))
    arguments = [word.format(recipe=recipe, steps=steps, half=steps // 2) for word in COMMANDS[name].split()]
    moments = random.Random(0)
    cut_saves = 0
    for kill in range(kills):
        cut_saves += interrupt(arguments, folder / "broken", number, moments.uniform(0, 0.15), is_abrupt and kill % 2)
    for out in ("broken", "whole"):
        process = start(arguments, folder / out)
        process.join()
        if process.exitcode:
            sys.exit(f"{name} failed")
    if not weights(folder / "whole") or weights(folder / "whole") != weights(folder / "broken"):
        sys.exit(f"{name}: the weights differ")
    return f"{name}, {workers} workers: identical after {kills} x {number.name}, {cut_saves} of them during a save"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="+", choices=COMMANDS)
    parser.add_argument("--kills", type=int, default=10)
    parser.add_argument("--signals", nargs="+", choices=["KILL", "TERM", "INT"], default=["KILL", "TERM", "INT"])
    parser.add_argument("--workers", type=int, default=2)
    given = parser.parse_args()
    for command, signal_name in product(given.commands, given.signals):
        with tempfile.TemporaryDirectory() as scratch:
            number = signal.Signals[f"SIG{signal_name}"]
            print(trial(command, given.kills, number, given.workers, Path(scratch)), flush=True)

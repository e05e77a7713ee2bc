"""What a GPU run does by default, as far as a CPU can show it."""

import json
import os
import pickle
import signal
import subprocess
import sys
import time
from contextlib import nullcontext

import pytest
import torch
from safetensors.torch import load_file
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from torch.utils.data import default_convert

from analogyzoo import evaluate, train
from analogyzoo.base import hardware
from analogyzoo.recipe import load_benchmark
from analogyzoo.recipe.registry import installed
from analogyzoo.training.learner import Learner
from support import ENCODERS, REASONERS, generator, tiny, tiny_recipe, to_file, write_vap


@pytest.mark.parametrize("name", installed().components("benchmark"))
def test_every_benchmarks_options_can_be_sent_to_a_worker(name):
    options = load_benchmark(name)
    assert pickle.loads(pickle.dumps(options)) == options


def test_workers_start_without_fork_and_change_nothing(tmp_path):
    vap = {"name": "vap/interpolation", "path": str(write_vap(tmp_path))}
    recipe = to_file(tiny_recipe({"benchmark.mix": ["kiva-synth", vap]}), tmp_path / "recipe.yaml")
    spawning = "import analogyzoo.data.workers as w, analogyzoo.cli as c; w.START_METHOD = 'spawn'; c.main()"
    arguments = ["train", recipe, "train.workers=1", "--out", tmp_path / "workers"]
    subprocess.run([sys.executable, "-c", spawning, *arguments], check=True, timeout=300)
    runs = tmp_path / "workers", train(recipe, tmp_path / "alone")
    torch.testing.assert_close(*(load_file(run / "last.safetensors") for run in runs))


def test_scoring_with_workers_gives_the_same_predictions(raven_model, monkeypatch):
    alone = evaluate(raven_model, "raven-synth", limit=140)
    monkeypatch.setattr(hardware, "default_workers", lambda device: 2)
    assert evaluate(raven_model, "raven-synth", limit=140).predictions == alone.predictions


def test_workers_follow_the_cores_that_are_allowed(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)
    assert hardware.default_workers(torch.device("cuda")) == 0
    monkeypatch.setattr(hardware, "cpu_count", lambda: 8)
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "2")
    assert hardware.default_workers(torch.device("cuda")) == 3


@pytest.mark.parametrize(("threads", "system", "workers"), [(2, "linux", 1), (1, "linux", 0), (8, "darwin", 0)])
def test_a_cpu_trains_with_a_loader_process_where_that_is_free(threads, system, workers, monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
    monkeypatch.setattr(sys, "platform", system)
    assert hardware.training_workers(torch.device("cpu")) == workers


def test_apples_gpu_is_used_unless_the_cpu_is_asked_for(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert hardware.best_device().type == "cpu"
    monkeypatch.delenv("ANALOGYZOO_DEVICE")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert hardware.best_device().type == "mps"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_torchrun_saves_on_sigterm(tmp_path):
    changes = {"steps": 10**6, "validate_every": 10**6, "checkpoint_every": 10**6, "workers": 1}
    recipe = to_file(tiny_recipe({"train": changes}), tmp_path / "recipe.yaml")
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    local = ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    log = tmp_path / "run/metrics.jsonl"
    with subprocess.Popen([*launch, *local, "-m", "analogyzoo", "train", recipe, "--out", log.parent]) as torchrun:
        deadline = time.monotonic() + 240
        while torchrun.poll() is None and time.monotonic() < deadline and not (log.exists() and log.read_text()):
            time.sleep(0.1)
        torchrun.send_signal(signal.SIGTERM)
    assert json.loads((log.parent / "model.json").read_bytes())["steps_trained"] >= 10


class NoWaitingForTheHost(TorchDispatchMode):
    """On the meta device, reading a value fails by itself. This catches arrays that come from the host."""

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, torch.Tensor)]
        assert all(tensor.is_meta or tensor.ndim == 0 for tensor in tensors), function
        return function(*args, **(kwargs or {}))


@pytest.mark.parametrize(
    ("encoder", "reasoner"), [*((name, "invariants") for name in ENCODERS), *(("cnn", name) for name in REASONERS)]
)
def test_no_part_waits_for_the_host(encoder, reasoner, monkeypatch):
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())  # it does not know the meta device
    heads = [{"label": "count", "groups": 1, "at": [0, 0]}]
    changes = {"encoder": tiny(encoder, "encoder"), "reasoner": tiny(reasoner), "score_columns": True}
    learner = Learner(tiny_recipe(changes | {"loss": ["cross-entropy", {"name": "auxiliary", "heads": heads}]}))
    batch = generator("raven-synth").split("train", learner.model.encoder.format).batch([0, 1], ["count"])
    batch = default_convert(batch).map(lambda tensor: tensor.to("meta"))
    learner.to("meta")
    with NoWaitingForTheHost():
        loss = learner([batch])
        loss.backward()
    assert loss.is_meta

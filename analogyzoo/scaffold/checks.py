"""The contracts of components, as checks that raise `AssertionError`."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from analogyzoo.base.errors import NoData, ZooError, unknown
from analogyzoo.base.task import Grid, Label, PanelFormat, Task
from analogyzoo.data import Array, Batch
from analogyzoo.data.split import SPLITS, Record
from analogyzoo.evaluation.solver import Puzzles
from analogyzoo.nn import Features, FeatureSpec, ModelSpec, Verdict
from analogyzoo.nn.weights import read_tensors, write_tensors
from analogyzoo.recipe import load_recipe
from analogyzoo.recipe.benchmarks import BenchmarkOptions, FileOptions
from analogyzoo.recipe.components import EncoderOptions, LossOptions, ReasonerOptions, SolverOptions
from analogyzoo.recipe.options import Component
from analogyzoo.recipe.registry import Registry, installed

TASKS = (Task(2, 2, 3), Task(3, 3, 8), Task(2, 3, 4))
B = 3


def check_component(options: Component) -> None:
    """Check an encoder, a reasoner, a loss, a benchmark or a solver, given as its options."""
    checks: dict[str, Callable[[Any], None]] = {
        "encoder": check_encoder,
        "reasoner": check_reasoner,
        "loss": check_loss,
        "benchmark": check_benchmark,
        "solver": check_solver,
    }
    checks[options.kind](options)


def check_plugin(name: str, registry: Registry | None = None) -> dict[str, str | None]:
    """Check all that a plugin provides, or one component, with default options. Gives each one's fault, or None."""
    registry = registry or installed()
    if failure := registry.plugins.get(name):
        raise ZooError(f"the plugin '{name}' did not load: {failure}")
    everything = [entry for plugin in registry.plugins for entry in registry.provided_by(plugin)]
    checkable = [entry for entry in everything if entry.kind == "recipe" or isinstance(entry.value, type)]
    chosen = [entry for entry in checkable if name == (entry.plugin if name in registry.plugins else entry.name)]
    if not chosen:
        problem = (
            f"'{name}' provides nothing." if name in registry.plugins else unknown("plugin", name, registry.plugins)
        )
        raise ZooError(f"{problem} Install a package with pip, or give the path of a .py file.")
    outcomes: dict[str, str | None] = {}
    for kind, each, _, value in chosen:
        try:
            if kind == "recipe":
                load_recipe(value, registry=registry)
            else:
                check_component(value())
            outcomes[f"{kind} {each}"] = None
        except NoData:
            outcomes[f"{kind} {each} (its options only: it has no files here)"] = None
        except Exception as error:
            outcomes[f"{kind} {each}"] = f"{type(error).__name__}: {error}"
    return outcomes


def check_encoder(options: EncoderOptions) -> None:
    for task in TASKS:
        encoder = options.build(task.grid)
        size, channels, _ = encoder.format
        panels = torch.randint(256, (B, task.panels, channels, size, size), dtype=torch.uint8)
        grid = Grid(task.rows, 1) if options.reads_rows else task.grid
        features = encoder(panels)
        _expect(features.grid == encoder.output.grid == grid, f"its features should form a {grid} grid")
        declared = {name: (B, grid.context + task.choices, *shape) for name, shape in encoder.output.shapes.items()}
        found = {name: tuple(cells.shape) for name, cells in features.maps.items()}
        _expect(found == declared, f"on a {task.grid} task it declares {declared} and gives {found}")
        build = partial(options.build, task.grid)
        _check_module(build, lambda module, cells: module(cells).vectors(), panels, not options.compares_choices)


def check_reasoner(options: ReasonerOptions) -> None:
    for task, shape in zip([*TASKS, Task(3, 1, 8)], [(32, 1, 1), (8, 3, 3), (8, 3, 3), (32, 1, 1)], strict=True):
        build = partial(options.build, FeatureSpec(task.grid, {"map": shape}))
        cells = torch.randn(B, task.panels, *shape)
        reasoner = build()
        verdict = reasoner(Features(task.grid, {"map": cells}))
        _expect(verdict.scores.shape == (B, task.choices), f"its scores should be [B, K], not {verdict.scores.shape}")
        relations = reasoner.relation_width and (B, task.choices, reasoner.relation_width)
        _expect(
            getattr(verdict.relations, "shape", None) == relations, "its relations should be [B, K, relation_width]"
        )
        _expect((verdict.context is not None) == options.gives_context, "`gives_context` does not match its verdict")
        _check_module(build, partial(_scores, task.grid), cells, not options.compares_choices)


def check_loss(options: LossOptions) -> None:
    labels = {axis: Label(axis, "class", size=3) for axis in ("puzzle", "row", "panel")}
    for task in TASKS:
        loss = options.build(ModelSpec(task.grid, FeatureSpec(task.grid, {"vector": (12, 1, 1)}), 12, labels))
        shapes = (B, task.choices), (B, task.choices, 12), (B, 12), (B, task.panels, 12)
        scores, relations, context, vectors = inputs = [torch.randn(shape, requires_grad=True) for shape in shapes]
        values = {name: torch.ones(B, *label.shape(task)) for name, label in labels.items()}
        batch = Batch(torch.zeros(B, task.panels, 1, 8, 8, dtype=torch.uint8), torch.arange(B), values, task)
        value = loss(Verdict(scores, relations, context), Features.pooled(task.grid, vectors), batch)
        _expect(value.ndim == 0 and bool(value.isfinite()), "it should give one finite number")
        _check_gradients(value, loss)
        _expect(any(each.grad is not None and each.grad.any() for each in inputs), "no gradient reaches the model")


def check_benchmark(options: BenchmarkOptions) -> None:
    """One that reads files needs its `path`."""
    benchmark = options.build()
    format = PanelFormat(24, 3)
    _expect(bool(benchmark.splits()) and set(benchmark.splits()) <= set(SPLITS), f"its splits should be among {SPLITS}")
    _expect(benchmark.stamp() == options.build().stamp(), "its stamp changes though its puzzles do not")
    seen: set[bytes] = set()
    for name in benchmark.splits():
        split = benchmark.peek(name, format, 8)
        records = split.records()[:8]
        _expect(len({record.id for record in records}) == len(records), "two puzzles have one id")
        own = set()
        for indices in split.by_task(range(len(records))).values():
            batch = split.batch(indices, list(options.labels))
            _check_batch(batch, [records[index] for index in indices], options.labels)
            again = options.build().peek(name, format, 8).batch(indices[::-1]).panels[::-1]
            _expect(np.array_equal(again, batch.panels), "a puzzle should depend on its index alone")
            own |= {puzzle.tobytes() for puzzle in batch.panels}
        _expect(isinstance(options, FileOptions) or not own & seen, f"its {name} split repeats another split")
        seen |= own


def check_solver(options: SolverOptions) -> None:
    solver = options.build()
    for task in TASKS:
        size, channels, _ = solver.format(BenchmarkOptions.model_construct(name="noise"))
        panels = np.random.default_rng(0).integers(256, size=(B, task.panels, channels, size, size), dtype=np.uint8)
        records = [Record(str(index), -1, {}, "", "", task.choices) for index in range(B)]
        batch = Batch(panels, np.full(B, -1), {}, task) if solver.needs_pixels else None
        answers = np.asarray(solver.answer(Puzzles(task, records, batch)))
        _expect(answers.shape == (B, task.choices), f"its answers should be [B, K], not {answers.shape}")
        _expect(bool(np.isfinite(answers).all()), "it gives numbers that are not finite")


def _check_batch(batch: Batch[Array], records: list[Record], labels: dict[str, Label]) -> None:
    task = batch.task
    shape = (task.panels, 3, 24, 24)
    _expect(batch.panels.dtype == np.uint8 and batch.panels.shape[1:] == shape, "its panels ignore the format")
    _expect(batch.answers.tolist() == [record.answer for record in records], "its records and batches disagree")
    _expect(all(-1 <= answer < task.choices for answer in batch.answers), "an answer is none of the choices")
    for key, label in labels.items():
        _expect(batch.labels[key].shape[1:] == label.shape(task), f"the label '{key}' should be {label.shape(task)}")


def _scores(grid: Grid, reasoner: nn.Module, cells: Tensor) -> Tensor:
    return reasoner(Features(grid, {"map": cells})).scores


def _check_module(
    build: Callable[[], nn.Module], run: Callable[[nn.Module, Tensor], Tensor], inputs: Tensor, apart: bool
) -> None:
    """`run` takes `[B, cells, ...]` to `[B, n, ...]`, each ending with a choice. `apart`: choices never meet."""
    module = build()
    outputs = run(module, inputs)
    _expect(bool(outputs.isfinite().all()), "it gives numbers that are not finite")
    if outputs.requires_grad:
        _check_gradients((outputs * torch.randn_like(outputs)).sum(), module)
    with torch.no_grad(), TemporaryDirectory() as folder:
        outputs = run(module.eval(), inputs)
        _expect_close(run(module, inputs), outputs, "it is random even in evaluation mode")
        _expect_close(run(module, inputs[1:2]), outputs[1:2], "a puzzle's result depends on others in its batch")
        if apart:
            _expect_close(
                run(module, inputs[:, :-1]), outputs[:, :-1], "one choice's result depends on the other choices"
            )
        write_tensors(Path(folder, "weights"), module.state_dict())
        restored = build().eval()
        restored.load_state_dict(read_tensors(Path(folder, "weights"))[0])
        _expect_close(run(restored, inputs), outputs, "saved and loaded, it gives other results")


def _check_gradients(value: Tensor, module: nn.Module) -> None:
    value.backward()
    for name, parameter in _trainable(module):
        _expect(parameter.grad is not None, f"'{name}' gets no gradient, which stops training on several processes")
        _expect(
            parameter.grad is not None and bool(parameter.grad.isfinite().all()),
            f"the gradient of '{name}' is not finite",
        )


def _trainable(module: nn.Module) -> Iterator[tuple[str, nn.Parameter]]:
    return ((name, parameter) for name, parameter in module.named_parameters() if parameter.requires_grad)


def _expect_close(found: Tensor, expected: Tensor, fault: str) -> None:
    spread = float(expected.std()) + 1e-6 * float(expected.abs().max())
    _expect(found.shape == expected.shape and bool((found - expected).abs().max() <= 0.01 * spread + 1e-7), fault)


def _expect(holds: bool, fault: str) -> None:
    if not holds:
        raise AssertionError(fault)

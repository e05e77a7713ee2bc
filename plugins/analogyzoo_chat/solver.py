"""Puts each puzzle to the server once. Every reply is kept as it came, so that a rerun pays for nothing twice."""

import base64
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np

from analogyzoo.data import Array, Benchmark, Question, Record, digest, pictures_for, prompt_for, to_png
from analogyzoo.evaluation import Lapse, Puzzles, Solver, Subject, choice_in
from analogyzoo.plugin import BenchmarkOptions, PanelFormat, ZooError, cache_folder, console, make_writable, write_text
from analogyzoo_chat import Chat
from analogyzoo_chat.server import CallFailed, Reply, Server

ROUNDS = 8
"""A batch has so many puzzles for each parallel call, so that few calls wait for a slow one."""
OPERATIONAL = {"parallel", "retries", "timeout"}


class ChatSolver(Solver):
    options: Chat
    lapses: dict[str, Lapse]
    tokens: Counter[str]
    is_metered = True

    def __init__(self, options: Chat) -> None:
        super().__init__(options)
        self.name = options.model if options.pictures == "sheet" else f"{options.model} (panels)"
        self.batch_size = ROUNDS * options.parallel
        self.lapses = {}
        self.tokens = Counter()

    @cached_property
    def server(self) -> Server:
        return Server(self.options)

    def format(self, benchmark: BenchmarkOptions) -> PanelFormat:
        return PanelFormat(self.options.size, 3, "bicubic")

    def begin(self, benchmark: Benchmark, split: str, records: list[Record]) -> None:
        self.benchmark = benchmark.options.title
        self.lapses = {}
        self.tokens = Counter()

    def expect(self, batches: Iterable[Puzzles]) -> None:
        files = {file for puzzles in batches for file in self._files(puzzles)}
        calls = sum(_kept(file) is None for file in files)
        server = f"{self.options.model} at {self.options.base_url}"
        cached = len(files) - calls
        console.print(f"{self.benchmark}: {calls:,} calls to make to {server}; {cached:,} replies are cached.")
        if calls:
            make_writable(cache_folder() / "replies")

    def answer(self, puzzles: Puzzles) -> Array:
        files = self._files(puzzles)
        questions = dict(zip(files, puzzles.questions(), strict=True))
        if missing := {file: question for file, question in questions.items() if _kept(file) is None}:
            self._fetch(missing, self._prompt(puzzles))
        picks = np.zeros((len(files), puzzles.task.choices), bool)
        for taken, record, file in zip(picks, puzzles.records, files, strict=True):
            reply = _kept(file)
            assert reply
            self.tokens.update(prompt_tokens=reply.prompt_tokens, completion_tokens=reply.completion_tokens)
            choice = choice_in(reply.text, len(taken))
            if reply.refusal or reply.finish_reason == "content_filter":
                self.lapses[record.id] = "refused"
            elif reply.finish_reason == "length":  # whatever it has said so far, it had not finished
                self.lapses[record.id] = "cut off"
            elif choice is None:
                self.lapses[record.id] = "unreadable"
            else:
                taken[choice] = True
        return picks

    def describe(self, benchmark: Benchmark, split: str) -> Subject:
        subject = super().describe(benchmark, split)
        subject.pretrained = [self.options.model]
        subject.options = self.options.model_dump(mode="json", exclude={"base_url", *OPERATIONAL})
        subject.options["prompt"] = prompt_for(benchmark.options.task, self.options.pictures, self.options.prompt)
        return subject

    @property
    def hardware(self) -> str:
        return "a chat server"

    def _prompt(self, puzzles: Puzzles) -> str:
        return prompt_for(puzzles.task, self.options.pictures, self.options.prompt)

    def _files(self, puzzles: Puzzles) -> list[Path]:
        """Where each puzzle's reply is kept: by the server, the model, its settings, the words and the pixels."""
        settings = digest(self.options.model_dump(mode="json", exclude={"prompt", *OPERATIONAL}), self._prompt(puzzles))
        return [cache_folder() / "replies" / settings / f"{digest(panels.tobytes())}.json" for panels in puzzles.panels]

    def _fetch(self, questions: Mapping[Path, Question], prompt: str) -> None:
        """After a failure no further call begins. Those under way finish, and their replies are kept."""
        server = self.server
        stopped = Event()

        def fetch(file: Path) -> None:
            if stopped.is_set():
                return
            try:
                reply = server.ask([*self._parts(questions[file]), {"type": "text", "text": prompt}])
                write_text(file, json.dumps(reply._asdict()))
            except Exception:
                stopped.set()
                raise

        with ThreadPoolExecutor(self.options.parallel) as pool:
            try:
                list(pool.map(fetch, questions))
            except CallFailed as error:
                raise ZooError(
                    f"a call to {self.options.base_url} failed, so nothing was scored: {error} "
                    "The replies so far are cached. Run this again to make only the calls that are left."
                ) from None
            finally:
                stopped.set()

    def _parts(self, question: Question) -> list[dict[str, Any]]:
        detail = {"detail": self.options.detail} if self.options.detail else {}
        encoded = (base64.b64encode(to_png(each)).decode() for each in pictures_for(question, self.options.pictures))
        return [
            {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{each}", **detail}} for each in encoded
        ]


def _kept(file: Path) -> Reply | None:
    try:
        return Reply(**json.loads(file.read_bytes()))
    except OSError, ValueError, TypeError:
        return None

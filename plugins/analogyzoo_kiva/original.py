"""KiVA and KiVA-adults in all the forms of `ey242/KiVA` and its release: separate panels, or stitched pictures."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath
from random import Random

import numpy as np
from PIL.Image import Image

from analogyzoo.data import Entry, FileBenchmark, Puzzle, open_images, read_choice, read_index, to_panels
from analogyzoo.plugin import PanelFormat, ZooError
from analogyzoo_kiva import Original
from analogyzoo_kiva.stitched import split_pair, unstitch
from analogyzoo_kiva.trial_names import CHILDREN_CONCEPT, MULTI_NAME, PANEL_NAME, ROLES, SINGLE_NAME

REPEATS = 3
"""A stitched trial comes this many times, with its options shuffled."""
DOMAIN_FOLDER = re.compile("(2DRotation|Colour|Counting|Reflect|Resize)(_stitch|.json)?", re.IGNORECASE)
Matches = dict[str, re.Match[str]]


class OriginalReader(FileBenchmark):
    options: Original

    @property
    def expected(self) -> str:
        return f"files such as Reflect/ReflectX_0_{ROLES[self.options.name][0]}.png or ReflectX_0_0_single.jpg"

    def find(self) -> Iterator[Entry]:
        forms = {"panels": self._separate, "single-image": self._single, "multi-image": self._multi}
        if self.options.run:
            del forms["panels"]
        found = (list(find()) for form, find in forms.items() if self.options.form in (form, None))
        return iter(next(filter(None, found), []))

    def official_size(self, split: str) -> int:
        stitched = self.entries[split][0].facts["form"] != "panels"
        return self.options.official_sizes[split] * (REPEATS if stitched else 1)

    def own_id(self, given: str, split: str | None) -> str:
        """Each stitching has the options in its own order, so a trial's name alone serves only if the run is clear."""
        path = PurePosixPath(given.replace("\\", "/"))
        match = SINGLE_NAME.fullmatch(path.name) or SINGLE_NAME.fullmatch(f"{path.name}.jpg")
        if not match or self.entries["test"][0].facts["form"] == "panels":
            return given
        if prefix := _run_prefix(_run_folder(path)):
            return prefix + match["id"]
        if len(self._runs_at_hand) > 1:
            raise ZooError(
                f"the id {given} could be of any of the stitchings {', '.join(self._runs_at_hand)}, whose options are "
                "in other orders. Say which one was shown, as with form=single-image run=gpt4."
            )
        return self.entries["test"][0].facts["prefix"] + match["id"]

    def parse(self, entry: Entry, contents: list[bytes]) -> Puzzle:
        pictures = open_images(entry.files, contents)
        answer = entry.facts.get("answer")
        match entry.facts["form"]:
            case "panels":
                a, b, c, right, wrong = pictures
                order = Random(entry.id).sample(range(3), 3)
                options = (right, wrong, c)  # the third option is "no change"
                panels = [a, b, c, *(options[place] for place in order)]
                answer = order.index(0)
            case "single-image":
                panels = unstitch(pictures[0])
                pictures = pictures[1:]
            case _:
                (example, *pairs) = map(split_pair, pictures[:4])
                pictures = pictures[4:]
                panels = [*example, pairs[0][0], *(option for _, option in pairs)]
        if answer is None:
            answer = _nearest(panels[3:], pictures[0]) if pictures else -1
        return Puzzle(panels, answer, entry.facts["slices"], {})

    def _matches(self, pattern: re.Pattern[str]) -> Matches:
        return {name: match for name in self.source.names if (match := pattern.fullmatch(name.rpartition("/")[2]))}

    def _separate(self) -> Iterator[Entry]:
        roles = ROLES[self.options.name]
        matches = self._matches(PANEL_NAME)
        trials: dict[tuple[PurePosixPath, str], dict[str, str]] = defaultdict(dict)
        for name, match in matches.items():
            trials[PurePosixPath(name).parent, match["trial"]][match["role"].lower()] = name
        ours = {folder for (folder, _), files in trials.items() if files.keys() & set(roles[:3])}
        for (folder, trial), files in trials.items():
            if folder in ours:
                names = tuple(files.get(role, str(folder / f"{trial}_{role}.png")) for role in roles)
                yield Entry(trial, "test", names, _facts("panels", matches[next(iter(files.values()))]))

    def _single(self) -> Iterator[Entry]:
        for name, match in self._one_run(self._matches(SINGLE_NAME)).items():
            yield self._stitched("single-image", name, match, (name,), read_choice(match["letter"]))

    def _multi(self) -> Iterator[Entry]:
        run = self._one_run(self._matches(MULTI_NAME))
        by_role = {(match["id"], match["role"].lower().replace("_", "")): name for name, match in run.items()}
        trials = {match["id"]: (name, match) for name, match in run.items() if match["id"] != match["trial"]}
        for id, (name, match) in trials.items():
            roles = {role: by_role.get((id, role)) for role in ("train", "test0", "test1", "test2")}
            roles["train"] = roles["train"] or by_role.get((match["trial"], "train"))  # the release shares it
            files = (file or str(PurePosixPath(name).with_name(f"{id}_{role}.jpg")) for role, file in roles.items())
            yield self._stitched("multi-image", name, match, tuple(files), None)

    def _runs(self, matches: Matches) -> dict[PurePosixPath, Matches]:
        """The repository stitched the trials anew for each model. These are this benchmark's runs, by folder."""
        runs: dict[PurePosixPath, Matches] = defaultdict(dict)
        for name, match in matches.items():
            runs[self._folder_of(name)][name] = match
        for_children = self.options.name == "kiva"
        return {
            folder: run
            for folder, run in runs.items()
            if not folder.name.endswith("no_change")  # there, the unchanged option is the right one
            and all(CHILDREN_CONCEPT.fullmatch(match["concept"]) for match in run.values()) == for_children
        }

    def _one_run(self, matches: Matches) -> Matches:
        runs = self._runs(matches)
        wanted = [run for folder, run in runs.items() if self.options.run in (None, folder.name)]
        if runs and not wanted and self.options.form:
            known = ", ".join(folder.name for folder in runs)
            raise ZooError(f"run: {self.source.path} has no stitching '{self.options.run}', only: {known}.")
        return max(wanted, key=lambda run: (sum("_(" in name for name in run), len(run)), default={})

    def _folder_of(self, name: str) -> PurePosixPath:
        return _run_folder(PurePosixPath(self.source.path.as_posix(), name))

    def _stitched(
        self, form: str, name: str, match: re.Match[str], files: tuple[str, ...], answer: int | None
    ) -> Entry:
        """Its answer is in its name or in a file, or else is the option that looks like the separate right one."""
        if answer is None:
            answer = self._answers.get(match["id"])
        if answer is None and match["trial"] in self._right_options:
            files += (self._right_options[match["trial"]],)
        prefix = _run_prefix(self._folder_of(name))
        return Entry(prefix + match["id"], "test", files, _facts(form, match) | {"answer": answer, "prefix": prefix})

    @cached_property
    def _runs_at_hand(self) -> list[str]:
        """Those that the options `form` and `run` leave open."""
        patterns = {"single-image": SINGLE_NAME, "multi-image": MULTI_NAME}
        return [
            f"{form} {folder.name}"
            for form, pattern in patterns.items()
            for folder in self._runs(self._matches(pattern))
            if self.options.form in (None, form) and self.options.run in (None, folder.name)
        ]

    @cached_property
    def _right_options(self) -> dict[str, str]:
        return {entry.id: entry.files[3] for entry in self._separate()}

    @cached_property
    def _answers(self) -> dict[str, int]:
        """From the release's `<Domain>.json` files, and from the option `answers`."""
        names = [name for name in self.source.names if DOMAIN_FOLDER.fullmatch(name.rpartition("/")[2])]
        files = {self.source.show(name): self.source.read_one(name) for name in names}
        if path := self.options.answers:
            files[str(path)] = path.read_bytes()
        answers = {}
        for name, content in files.items():
            for place, record in read_index(content, name).items():
                letter = str(record.get("correct", record.get("answer")))
                answer = read_choice(letter)
                if answer not in range(3) or not letter.strip("(). ").isalpha() or "id" not in record:
                    raise ZooError(f"{name}, {place}: needs an `id`, and (A), (B) or (C) as `correct` or `answer`.")
                answers[re.sub(r"(_single)?\.jpg$", "", str(record["id"]))] = answer or 0
        return answers


def _run_folder(file: PurePosixPath) -> PurePosixPath:
    return file.parent.parent if DOMAIN_FOLDER.fullmatch(file.parent.name) else file.parent


def _run_prefix(folder: PurePosixPath) -> str:
    """Such as `single_image/gpt4/`, which begins each id of that run. Empty outside the repository's layout."""
    match = re.search(r"(?:^|/)((?:single|multi)_image/(?:\w+_prompting/)?[^/]+)$", folder.as_posix())
    return f"{match[1]}/" if match else ""


def _facts(form: str, match: re.Match[str]) -> dict[str, object]:
    return {"form": form, "slices": {"domain": match["domain"], "concept": match["concept"]}}


def _nearest(options: list[Image], right: Image) -> int:
    *pixels, target = to_panels([*options, right], PanelFormat(64, 3)).astype(int)
    return int(np.square(np.stack(pixels) - target).sum(axis=(1, 2, 3)).argmin())

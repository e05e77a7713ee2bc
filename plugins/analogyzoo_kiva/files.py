"""Single KiVA trials, for `solve`."""

from contextlib import suppress
from pathlib import Path

from PIL import Image

from analogyzoo.data import Question, open_images
from analogyzoo.plugin import ZooError
from analogyzoo_kiva import TASK
from analogyzoo_kiva.stitched import unstitch
from analogyzoo_kiva.trial_names import PANEL_NAME, ROLES


def read_stitched(path: Path) -> Question | None:
    with suppress(ZooError, OSError, Image.DecompressionBombError), Image.open(path) as header:
        if 2 < header.width / header.height < 3:
            [picture] = open_images([path.name], [path.read_bytes()])
            return Question(TASK.grid, unstitch(picture), names=list("ABC"))
    return None


def read_panel_folder(path: Path) -> Question | None:
    """One trial's five pictures under their official names. The choices are `mc_0`, `mc_1`, and C unchanged."""
    matches = {file: match for file in path.glob("[!.]*") if (match := PANEL_NAME.fullmatch(file.name))}
    if not matches:
        return None
    if len({match["trial"] for match in matches.values()}) > 1:
        raise ZooError("holds several KiVA trials. Score them with `analogyzoo eval`")
    by_role = {match["role"].lower(): file for file, match in matches.items()}
    roles = min(ROLES.values(), key=lambda roles: len(set(roles) - set(by_role)))
    if missing := [role for role in roles if role not in by_role]:
        raise ZooError(f"has no picture for {', '.join(missing)}")
    files = [by_role[role] for role in roles]
    panels = open_images([file.name for file in files], [file.read_bytes() for file in files])
    return Question(TASK.grid, [*panels, panels[2]], names=[file.name for file in (*files[3:], files[2])])

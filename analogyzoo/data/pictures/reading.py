"""From a puzzle's pictures, in any of the forms that people keep them in, to its grid and its choices."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath

from PIL.Image import Image

from analogyzoo.base.errors import ZooError
from analogyzoo.base.task import USUAL_GRIDS, Grid
from analogyzoo.data.images import open_images
from analogyzoo.data.pictures.cutting import Cut, cut
from analogyzoo.data.pictures.lettering import Cell, is_placeholder
from analogyzoo.data.pictures.marks import Page
from analogyzoo.data.pictures.naming import ADVICE, Series, in_series
from analogyzoo.data.pictures.paper import on_white_paper, tidied
from analogyzoo.data.split import Question

MOST_UNNAMED_CHOICES = 8
"""A longer series of pictures is not taken for choices unless its names or the user say so."""


class PictureReader:
    def __init__(self, files: Mapping[str, bytes], grids: Sequence[Grid] = (), grid: Grid | None = None) -> None:
        """`grids` are those wanted, which settle a reading that could be of several. `grid` is known for sure."""
        self.files = files
        self.wanted = list(grids)
        self.grid = grid
        self.possible = [grid] if grid else list(dict.fromkeys([*grids, *USUAL_GRIDS]))

    def read_folder(self) -> Question:
        """The files' names tell the grid from the choices."""
        found = in_series(list(self.files))
        series = [each for each in found if len(each.files) > 1]
        singles = [each for each in found if len(each.files) == 1]
        match series, singles:
            case [one, other], _:
                return self._from_two_series(one, other)
            case [panels], _:
                return self._from_one_series(panels, singles)
            case [], [page]:
                return self.read(page.files, [])
            case [], [one, other] if one.names_choices != other.names_choices:
                return self.read(*(each.files for each in sorted(singles, key=lambda each: each.names_choices)))
        if not found:
            raise ZooError("has no pictures")
        raise ZooError(f"the order of {', '.join(map(str, found[:6]))} is unclear. {ADVICE}")

    def read(self, context: Sequence[str], choices: Sequence[str]) -> Question:
        """Either may be one picture of them all. With no choices, the context's picture has them too."""
        opened = open_images([*context, *choices], [self.files[name] for name in (*context, *choices)])
        cells = opened[: len(context)]
        panels = opened[len(context) :]
        names = [PurePath(name).name for name in choices]
        if len(cells) == 1:
            found = self._cut_grid(context[0], cells[0], panels)
            grid = found.grid
            cells = found.context
            if not choices:
                panels = found.choices
                names = found.names
        else:
            grid = self._grid_of(context)
        if grid is None:
            needs = ", and ".join(f"a {grid} puzzle needs {grid.context}" for grid in self.possible)
            raise ZooError(f"has {len(cells)} context pictures, but {needs}. {ADVICE}")
        if len(panels) == 1:
            if not (strip := cut(panels[0], [], side=max(cells[0].size))):
                raise ZooError(f"{names[0]} is no strip of two or more choices. {ADVICE}")
            panels = strip.choices
            names = strip.names
        return Question(grid, tidied(cells[: grid.context], panels), names)

    def _cut_grid(self, name: str, picture: Image, choices: list[Image]) -> Cut:
        side = max(choices[0].size) if len(choices) > 1 else None
        alone = cut(picture, self.possible, with_choices=False, side=side) if choices else None
        if found := alone or cut(picture, self.possible):
            return found
        grids = " or ".join(map(str, self.possible))
        raise ZooError(
            f"{PurePath(name).name} shows no {grids} grid that ends in a blank or a question mark"
            f"{'' if choices else ', with its choices below or beside it'}. "
            f"Cut it into a folder of panels. {ADVICE}"
        )

    def _from_two_series(self, one: Series, other: Series) -> Question:
        readings = [(one, other), (other, one)]
        named = [(grid, rest) for grid, rest in readings if grid.names_context or rest.names_choices]
        if len(named) == 1:
            return self.read(*(each.files for each in named[0]))
        grids = {place: grid for place, (context, _) in enumerate(readings) if (grid := self._grid_of(context.files))}
        places = [place for place, grid in grids.items() if grid in self.wanted] or list(grids)
        if len(places) == 2:  # one may end in the empty cell
            places = [place for place in places if len(readings[place][0].files) > grids[place].context] or places
        if len(places) == 2 and grids[0] == grids[1]:  # as in A : B :: C : ?, letters are the grid
            places = [place for place in places if "@" in readings[place][0].pattern]
        if len(places) != 1:
            raise ZooError(f"it is unclear which of {one} and {other} is the grid. {ADVICE}")
        return self.read(*(each.files for each in readings[places[0]]))

    def _from_one_series(self, panels: Series, singles: list[Series]) -> Question:
        """Beside it may lie the grid, a strip of choices, or a picture of the whole that is not needed."""
        strips = [each for each in singles if each.names_choices]
        others = [each for each in singles if not each.names_choices]
        others = [each for each in others if each.names_context] or others
        if len(strips) == 1 and not panels.names_choices and self._grid_of(panels.files):
            return self.read(panels.files, strips[0].files)
        if len(others) == 1 and (panels.names_choices or self._shows_only_a_grid(others[0].files[0], panels)):
            return self.read(others[0].files, panels.files)
        if panels.names_choices:
            raise ZooError(f"has the choices {panels}, and not one grid. {ADVICE}")
        return self._from_run(panels)

    def _from_run(self, panels: Series) -> Question:
        """The grid, perhaps its empty cell, and then the choices."""
        files = panels.files
        most = len(files) if self.grid else MOST_UNNAMED_CHOICES
        starts = {}
        for grid in self.possible:
            start = grid.context + self._is_placeholder(files[grid.context :][:1])
            if 2 <= len(files) - start <= most:
                starts[grid] = start
        grids = [grid for grid in starts if grid in self.wanted] or list(starts)
        if len(grids) != 1:
            raise ZooError(
                f"it is unclear where the grid ends among the {len(files)} pictures {panels}. "
                f"State the grid, as in --grid 3x3. Or: {ADVICE}"
            )
        return self.read(files[: grids[0].context], files[starts[grids[0]] :])

    def _grid_of(self, context: Sequence[str]) -> Grid | None:
        """These may end in the empty cell."""
        by_count = {grid.context: grid for grid in reversed(self.possible)}
        if len(context) - 1 in by_count and self._is_placeholder(context[-1:]):
            return by_count[len(context) - 1]
        return by_count.get(len(context))

    def _is_placeholder(self, names: Sequence[str]) -> bool:
        pages = map(Page, on_white_paper(self._open(names))) if names else ()
        return any(is_placeholder(Cell(page, page.box), smallest_frame=0.9) for page in pages)

    def _shows_only_a_grid(self, name: str, panels: Series) -> bool:
        if len(panels.files) > MOST_UNNAMED_CHOICES:
            return False
        picture, panel = self._open([name, panels.files[0]])
        return bool(cut(picture, self.possible, with_choices=False, side=max(panel.size)))

    def _open(self, names: Sequence[str]) -> list[Image]:
        return open_images(names, [self.files[name] for name in names])

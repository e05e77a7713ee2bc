import itertools
import json

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from analogyzoo import ZooError
from analogyzoo.base.task import Grid, PanelFormat
from analogyzoo.data import PictureReader, Question, to_images, to_panels
from support import encoded, generator

SIDE = 128
CENTRED = ["single", "nested", "overlay", "lines"]


def puzzles(name="figures-synth", count=6, **options):
    split = generator(name, **options).split("test", PanelFormat(SIDE, 3))
    return [to_images(panels) for panels in split.batch(range(count)).panels]


def block(panels, columns, style, labels="", by_columns=False):
    """Panels in rows: each in a box, in a table with shared rules, between inner rules only, or on plain paper."""
    rows = -(-len(panels) // columns)
    step = SIDE + {"boxes": 34, "plain": 30}.get(style, 2)
    picture = Image.new("RGB", (columns * step + 30, rows * step + 30), "white")
    pen = ImageDraw.Draw(picture)
    for place, panel in enumerate(panels):
        row, column = divmod(place, rows)[::-1] if by_columns else divmod(place, columns)
        left, top = 4 + column * step, 4 + row * step
        if panel is not None:
            picture.paste(panel, (left, top))
        if style in ("boxes", "table"):
            pen.rectangle((left - 2, top - 2, left + SIDE + 1, top + SIDE + 1), outline="#335", width=2)
        if labels:
            spot = (left + SIDE / 2, top + SIDE + 15)
            pen.text(spot, labels[place], "black", anchor="mm", font_size=17)
    for line in range(1, max(rows, columns)) if style == "rules" else ():
        if line < columns:
            pen.rectangle((2 + line * step, 4, 3 + line * step, 1 + rows * step), fill="black")
        if line < rows:
            pen.rectangle((4, 2 + line * step, 1 + columns * step, 3 + line * step), fill="black")
    return picture


def page(grid, choices, beside=False, title=""):
    size = (grid.width + choices.width + 80, max(grid.height, choices.height) + 70)
    if not beside:
        size = (max(grid.width, choices.width) + 40, grid.height + choices.height + 110)
    picture = Image.new("RGB", size, "white")
    picture.paste(grid, (20 if beside else (size[0] - grid.width) // 2, 50))
    picture.paste(choices, (grid.width + 60, 50) if beside else (20, grid.height + 90))
    ImageDraw.Draw(picture).text((20, 12), title, "black", font_size=18)
    return picture


def question_mark():
    panel = Image.new("RGB", (SIDE, SIDE), "white")
    ImageDraw.Draw(panel).text((SIDE / 2, SIDE / 2), "?", "grey", ImageFont.load_default(80), anchor="mm")
    return panel


def read(files, grids=(), grid=None):
    contents = {name: each if isinstance(each, bytes) else encoded(each) for name, each in files.items()}
    return PictureReader(contents, grids, grid).read_folder()


def ink_of(panels):
    """Each panel's figure `[P, 12, 12]`, and its box `[P, 4]` as a share of the box around them all."""
    pixels = to_panels(panels, PanelFormat(SIDE, 1))[:, 0]
    pixels = np.pad(pixels, [(0, 0), (8, 8), (8, 8)], constant_values=255)
    boxes = np.array([Image.fromarray(each < 190 + each.min() // 4).getbbox() for each in pixels], float)
    figures = [
        Image.fromarray(each).resize((12, 12), Image.Resampling.BOX, (*box[:2] - 8, *box[2:] + 8))
        for each, box in zip(pixels, boxes, strict=True)
    ]
    boxes -= np.tile(boxes[:, :2].min(axis=0), 2)
    return np.stack(figures) / 255, boxes / boxes.max()


def worst_difference(cut, true):
    """From 0 to 1. A cut stays clear of its frame, and so is compared with the middle of the true panel."""
    middles = [ImageOps.crop(whole, (whole.width - part.width) // 2) for part, whole in zip(cut, true, strict=True)]
    one, other = (to_panels(each, PanelFormat(16, 1)) / 255 for each in (cut, middles))
    return np.abs(one - other).mean(axis=(1, 2, 3)).max()


def assert_same(question, panels, stray=0.04):
    """Plain paper does not show just where a cell lies, so there a figure may `stray` further."""
    assert len(question.panels) == len(panels)
    (figures, boxes), (true_figures, true_boxes) = map(ink_of, (question.panels, panels))
    assert np.abs(figures - true_figures).mean(axis=(1, 2)).max() < 0.08
    assert np.abs(boxes - true_boxes).max() < stray


@pytest.mark.parametrize("beside", [False, True])
@pytest.mark.parametrize("grid, count", [(Grid(2, 2), 6), (Grid(2, 3), 5), (Grid(3, 3), 8)])
@pytest.mark.parametrize(
    "styles", ["boxes boxes", "table boxes", "table table", "rules boxes", "plain plain", "plain boxes", "table plain"]
)
def test_a_picture_of_the_whole(styles, grid, count, beside):
    above, below = styles.split()
    scenes = {"scenes": CENTRED} if "plain" in styles else {}
    for number, panels in enumerate(puzzles(grid=list(grid), choices=[count], count=4, **scenes)):
        last = question_mark() if number % 2 else None
        labels = "" if below == "table" else ["ABCDEFGH", "12345678"][number // 2]
        choices = block(panels[grid.context :], 2 if beside else 4, below, labels)
        whole = page(block([*panels[: grid.context], last], grid.columns, above), choices, beside, "Problem 12")
        question = read({"puzzle.png": whole})
        assert (question.grid, list(question.names)) == (grid, list(labels[:count]))
        assert_same(question, panels, stray=0.15 if scenes else 0.04)


@pytest.mark.parametrize("name", ["raven-synth", "pgm-synth"])
def test_lines_in_the_panels_are_no_rules(name):
    for panels in puzzles(name, count=14):
        question = read({"puzzle.png": page(block([*panels[:8], None], 3, "table"), block(panels[8:], 4, "table"))})
        assert worst_difference(question.panels, panels) < 0.035


def test_choices_follow_their_labels():
    [panels] = puzzles(count=1)
    choices = block(panels[8:], 2, "boxes", "12345678", by_columns=True)
    assert_same(read({"puzzle.png": page(block([*panels[:8], None], 3, "boxes"), choices, beside=True)}), panels)


@pytest.mark.parametrize("change", ["small", "large", "jpeg", "cream", "dark", "skewed"])
def test_a_page_as_it_was_scanned(change):
    [panels] = puzzles("raven-synth", count=1)
    whole = page(block([*panels[:8], question_mark()], 3, "table"), block(panels[8:], 4, "boxes", "ABCDEFGH"))
    changed = {
        "small": whole.resize((whole.width * 2 // 3, whole.height * 2 // 3), Image.Resampling.LANCZOS),
        "large": whole.resize((whole.width * 3, whole.height * 3), Image.Resampling.BICUBIC),
        "jpeg": encoded(whole, "JPEG", quality=60),
        "cream": Image.fromarray((np.asarray(whole) * [0.93, 0.88, 0.75]).astype(np.uint8)),
        "dark": Image.fromarray(255 - np.asarray(whole)),
        "skewed": whole.rotate(0.4, Image.Resampling.BICUBIC, fillcolor="white"),
    }
    question = read({"puzzle.png": changed[change]})
    assert question.names[-1] == "H"
    assert_same(question, panels)


@pytest.mark.parametrize("style", ["boxes", "table", "rules", "plain"])
def test_a_picture_of_the_grid_with_files_or_a_strip(style):
    for panels in puzzles(count=3, choices=[6], scenes=CENTRED):
        grid = block([*panels[:8], None], 3, style)
        for stem in ("choice_", ""):
            files = {f"{stem}{number}.png": panel for number, panel in enumerate(panels[8:], 1)}
            assert_same(read({"matrix.png": grid} | files), panels, stray=0.15)
        assert_same(read({"matrix.png": grid, "options.png": block(panels[8:], 6, style)}), panels, stray=0.15)


def test_panels_pasted_edge_to_edge():
    for panels in puzzles("raven-synth", count=7):
        grid = Image.new("RGB", (3 * SIDE, 3 * SIDE), "white")
        for place, panel in enumerate(panels[:8]):
            grid.paste(panel, (place % 3 * SIDE, place // 3 * SIDE))
        files = {f"choice_{number}.png": panel for number, panel in enumerate(panels[8:])}
        assert_same(read({"matrix.png": grid} | files), panels)


def series(pattern, counters):
    return [pattern.format(counter) + ".png" for counter in counters]


NAMINGS = {
    "letters, numbers": (series("{}", "ABCDEFGH"), series("{}", range(1, 9))),
    "q, letters": (series("q{}", range(9)), series("{}", "ABCDEFGH")),
    "q, a": (series("q{}", range(1, 9)), series("a{}", range(1, 9))),
    "one run": (series("{}", range(1, 9)), series("{}", range(9, 17))),
    "one run with the empty cell": (series("img_{:02}", range(9)), series("img_{:02}", range(9, 17))),
    "rows and columns": (series("r{0[0]}c{0[1]}", itertools.product("123", "123")), series("Option {}", "abcdefgh")),
    "numbered puzzle": (series("p12_{}", "abcdefgh"), series("p12_choice{}", range(8))),
}


@pytest.mark.parametrize("context, choices", NAMINGS.values(), ids=NAMINGS)
@pytest.mark.parametrize("extra", [[], ["Puzzle 1.png", "answer.png"]])
def test_folders_as_they_come(context, choices, extra):
    [panels] = puzzles(count=1)
    files = dict(zip(context, [*panels[:8], question_mark()], strict=False))
    files |= dict(zip(choices, panels[8:], strict=True))
    files |= dict.fromkeys(extra, page(block([*panels[:8], None], 3, "boxes"), block(panels[8:], 4, "boxes")))
    question = read(dict(sorted(files.items())))
    assert (question.grid, question.names) == (Grid(3, 3), choices)
    assert_same(question, panels)


@pytest.mark.parametrize(
    "names, cause",
    [
        (series("{}", range(9)), "where the grid ends.*--grid"),
        (series("{}", "ABCDE") + series("{}", range(8)), "which of 0.png to 7.png and A.png to E.png is the grid"),
        (series("{}", "ABC") + series("{}", [1, 2, 4]), "one of 1.png to 4.png is missing"),
        (series("context{}", range(4)) + series("choice{}", range(4)), "has 4 context pictures"),
        (["cat.png", "dog.png", "owl.png"], "order of cat.png, dog.png, owl.png is unclear"),
        (["cat.png"], "shows no 2x2 or 2x3 or 3x3 grid"),
        ([], "has no pictures"),
    ],
)
def test_an_unclear_reading_is_refused(names, cause):
    [panels] = puzzles(count=1)
    with pytest.raises(ZooError, match=cause):
        read(dict(zip(names, panels, strict=False)))


def test_the_grid_or_the_model_settles_a_reading():
    [panels] = puzzles(count=1)
    files = dict(zip(series("{}", range(9)), panels, strict=False))
    assert read(files, grid=Grid(2, 3)).names == series("{}", range(5, 9))
    assert read(files, grids=[Grid(2, 2)]).names == series("{}", range(3, 9))


def test_frames_letters_and_paper_are_taken_away():
    for panels in puzzles(count=4, scenes=CENTRED):
        files = {}
        for name, panel in zip("ABCDEFGH12345678", panels, strict=True):
            printed = Image.new("RGB", (SIDE + 40, SIDE + 40), "white")
            printed.paste(panel, (20, 20))
            pen = ImageDraw.Draw(printed)
            pen.text((8, 5), f"{name})", "black", font_size=16)
            if name.isdigit():
                pen.rectangle((0, 0, SIDE + 39, SIDE + 39), outline="black", width=2)
            files[f"{name}.png"] = Image.fromarray((np.asarray(printed) * [0.7, 0.8, 0.9]).astype(np.uint8))
        assert_same(read(files), panels)


@pytest.mark.parametrize(
    "name, count", [("raven-synth", 70), ("pgm-synth", 40), ("figures-synth", 120), ("kiva-synth", 100)]
)
def test_clean_panels_stay_as_they_are(name, count):
    for panels in puzzles(name, count):
        context = 3 if name == "kiva-synth" else 8
        stems = series("context_{}", range(context)) + series("choice_{}", range(len(panels) - context))
        question = read({stem: encoded(panel, "BMP") for stem, panel in zip(stems, panels, strict=True)})
        assert np.array_equal(np.stack(question.panels), np.stack(panels))


def test_a_photograph_keeps_its_proportions():
    photograph = Image.fromarray(np.random.default_rng(0).integers(200, size=(60, 120, 3), dtype=np.uint8))
    [panel, *_] = read(dict.fromkeys(series("{}", "ABC123"), photograph)).panels
    assert np.array_equal(np.asarray(panel)[30:90], photograph) and panel.size == (120, 120)


@pytest.mark.parametrize("form", ["picture", "folder", "grid and files", "grid and strip"])
def test_custom_reads_the_same_forms(form, tmp_path):
    rows = []
    drawn = puzzles(count=2, choices=[4])
    for number, panels in enumerate(drawn):
        folder = tmp_path / f"p{number}"
        folder.mkdir()
        grid = block([*panels[:8], None], 3, "table")
        strip = block(panels[8:], 4, "boxes", "1234")
        files = dict(zip(series("{}", "ABCDEFGH1234"), panels, strict=True))
        if form != "folder":
            files |= {"whole.png": page(grid, strip), "grid.png": grid, "strip.png": strip}
        for name, picture in files.items():
            picture.save(folder / name)
        cells = {
            "picture": {"image": f"p{number}/whole.png"},
            "folder": {"puzzle": f"p{number}/"},
            "grid and files": {"context": f"p{number}/grid.png"}
            | {f"choice_{n}": f"p{number}/{n}.png" for n in "1234"},
            "grid and strip": {"context": f"p{number}/grid.png", "choices": f"p{number}/strip.png"},
        }
        rows.append(cells[form] | {"answer": 2 + number})
    (tmp_path / "index.json").write_text(json.dumps(rows))
    batch = generator("custom", path=str(tmp_path)).split("test", PanelFormat(SIDE, 3)).batch([0, 1])
    assert batch.answers.tolist() == [1, 2]
    for panels, true_panels in zip(batch.panels, drawn, strict=True):
        assert_same(Question(Grid(3, 3), to_images(panels)), true_panels)


def test_real_pictures_of_the_whole_match_their_folders(real_data):
    folders = sorted(real_data.glob("people/kbai-basic/*/"))
    assert len(folders) == 48
    for folder in folders:
        files = {file.name: file.read_bytes() for file in folder.iterdir()}
        from_files = read(files)
        from_page = read({name: content for name, content in files.items() if name.startswith("Basic")})
        assert [f"{name}.png" for name in from_page.names] == from_files.names
        assert worst_difference(from_page.panels, from_files.panels) < 0.03
        assert len({panel.size for panel in from_page.panels}) == 1

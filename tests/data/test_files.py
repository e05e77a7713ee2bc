import io
import os
import shutil
import tarfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from analogyzoo import ZooError
from analogyzoo.base.task import PanelFormat
from analogyzoo.data import open_image, open_images, shards
from analogyzoo.data.images import to_panel
from analogyzoo.data.readers import files
from analogyzoo.data.readers.arrays import read_arrays
from analogyzoo.data.split import Record, sample_across_slices
from support import encoded, generator, write_raven

FULL = PanelFormat(160, 1)


def read(path, split="test"):
    return generator("raven", path=str(path)).split(split, FULL)


@pytest.mark.parametrize("form", ["folder", "parent", "layout", "zip", "gztar", "xztar"])
def test_the_same_puzzles_from_every_form_of_source(form, tmp_path):
    root = tmp_path / "train" / "mes données"
    written = write_raven(root)
    (root / "__MACOSX").mkdir()
    for litter in ("__MACOSX/RAVEN_8_test.npz", "center_single/._RAVEN_8_test.npz"):
        (root / litter).write_bytes(b"litter")
    (root / "center_single/RAVEN_9_test.npz").rename(root / "center_single/RAVEN_9_test.NPZ")
    folders = {"folder": root, "parent": tmp_path, "layout": root / "center_single"}
    split = read(folders.get(form) or shutil.make_archive(tmp_path / "archive", form, root))
    assert [(record.id, record.slices) for record in split.records()] == [
        (f"Center/{id}", {"layout": "Center"}) for id in (8, 9)
    ]
    panels, answers, _, _ = split.batch([1, 0])
    assert np.array_equal(panels, [written[9][0], written[8][0]]) and answers.tolist() == [
        written[9][1],
        written[8][1],
    ]


def test_every_bad_file_is_named_and_no_cache_is_left(tmp_path, cache):
    write_raven(tmp_path / "data", ids=[8, 9, 18])
    write_raven(tmp_path / "data", ids=[19], target=8)
    write_raven(tmp_path / "data", ids=[28], image=np.array([{}], dtype=object))
    cut = tmp_path / "data/center_single/RAVEN_9_test.npz"
    cut.write_bytes(cut.read_bytes()[:900])
    with pytest.raises(ZooError) as error:
        read(tmp_path / "data")
    assert [id for id in (8, 9, 18, 19, 28) if f"RAVEN_{id}_test" in str(error.value)] == [9, 19, 28]
    assert [file for file in cache.glob("tables/**/*") if file.is_file() and file.stat().st_size] == []


def test_a_truncated_archive_is_refused(tmp_path):
    write_raven(tmp_path / "data")
    for form, suffix in {"gztar": "tar.gz", "zip": "zip", "tar": "tar"}.items():
        archive = shutil.make_archive(tmp_path / "archive", form, tmp_path / "data")
        os.truncate(archive, os.path.getsize(archive) // 2)  # noqa: PTH202
        with pytest.raises(ZooError, match=f"archive.{suffix} .*intact"):
            read(archive)


def test_the_cache_follows_the_files(tmp_path):
    write_raven(tmp_path, ids=[8])
    assert read(tmp_path).length == 1
    write_raven(tmp_path, ids=[8, 9], target=3)
    assert [record.answer for record in read(tmp_path).records()] == [3, 3]
    write_raven(tmp_path, ids=[9], target=4)
    assert [record.answer for record in read(tmp_path).records()] == [3, 4]


def test_two_data_sets_under_one_root_are_not_mixed(tmp_path):
    write_raven(tmp_path / "RAVEN")
    write_raven(tmp_path / "I-RAVEN")
    with pytest.raises(ZooError, match="more than once"):
        read(tmp_path)


def test_pictures_read_as_a_viewer_shows_them():
    grey = np.random.default_rng(0).choice(np.array([0, 85, 255], np.uint8), (12, 12))
    plain, turned = Image.fromarray(grey), Image.Exif()
    turned[0x0112] = 6
    clear = np.dstack([np.where(grey == 255, 0, grey)] * 3 + [np.where(grey == 255, 0, 255)]).astype(np.uint8)
    variants = [
        encoded(plain.convert("RGB"), "BMP"),
        encoded(plain.convert("P")),
        encoded(Image.fromarray(clear)),
        encoded(Image.fromarray(grey.astype(np.uint16) * 257)),
        encoded(plain.rotate(90), exif=turned),
    ]
    for content in variants:
        assert np.array_equal(to_panel(open_image(content), PanelFormat(12, 1))[0], grey)


def test_oversized_input_is_refused():
    with pytest.raises(ZooError, match="limit of 50,000,000 pixels"):
        open_image(encoded(Image.new("1", (8000, 8000))))
    with pytest.raises(ZooError, match="limit of 200,000,000"):
        open_images(["a.png"] * 6, [encoded(Image.new("1", (7000, 7000)))] * 6)
    archive = io.BytesIO()
    np.savez_compressed(archive, image=np.zeros(70 * 2**20, np.uint8))
    with pytest.raises(ZooError, match="limit of 64 MB"):
        read_arrays(archive.getvalue(), ["image"])


def test_a_limit_keeps_each_slice_in_proportion():
    records = [Record(str(index), 0, {"kind": "a" if index < 80 else "b"}, "", "", 8) for index in range(100)]
    chosen = sample_across_slices(records, 10)
    assert len(set(chosen)) == 10 and sum(index < 80 for index in chosen) == 8


def test_a_tar_cut_between_two_files_is_refused(tmp_path):
    write_raven(tmp_path / "data")
    archive = shutil.make_archive(tmp_path / "archive", "tar", tmp_path / "data")
    with tarfile.open(archive) as tar:
        last = tar.getmembers()[-1].offset
    os.truncate(archive, last)
    with pytest.raises(ZooError, match="intact"):
        read(archive)


def test_a_folder_that_holds_only_the_archive(tmp_path):
    write_raven(tmp_path / "data")
    shutil.make_archive(tmp_path / "downloads" / "RAVEN-10000", "zip", tmp_path / "data")
    assert read(tmp_path / "downloads").length == 2


def test_an_interrupted_conversion_resumes(tmp_path, cache, monkeypatch):
    written = write_raven(tmp_path / "data", ids=range(8, 88, 10))
    monkeypatch.setattr(shards, "ROWS_PER_BATCH", 2)
    monkeypatch.setattr(shards, "BATCHES_PER_SHARD", 1)
    write, converted = shards._write, []

    def stop_at_the_third(path, schema, batches):
        if path.name.startswith(".00002") and not converted:
            raise KeyboardInterrupt
        write(path, schema, batches)

    monkeypatch.setattr(shards, "_write", stop_at_the_third)
    with pytest.raises(KeyboardInterrupt):
        read(tmp_path / "data")
    assert not list(cache.glob("tables/[!.]*"))
    to_panels = files.to_panels
    monkeypatch.setattr(files, "to_panels", lambda *arguments: converted.append(1) or to_panels(*arguments))
    split = read(tmp_path / "data")
    assert len(converted) == 4 and split.length == 8
    for record, panels in zip(split.records(), split.batch(range(8)).panels, strict=True):
        assert np.array_equal(panels, written[int(record.id.split("/")[1])][0])


def test_a_conversion_checks_the_disk_first(tmp_path, cache, monkeypatch):
    write_raven(tmp_path / "data")
    usage = shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=100))
    with pytest.raises(OSError, match="ANALOGYZOO_CACHE"):
        read(tmp_path / "data")
    assert not list(cache.rglob("*.arrow"))


def test_two_conversions_at_once_leave_one_whole_table(tmp_path, cache):
    write_raven(tmp_path / "data", ids=range(8, 208, 10))
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(read, [tmp_path / "data"] * 2)
    assert first.records() == second.records() and first.length == 20 and len(list(cache.rglob("*.arrow"))) == 1

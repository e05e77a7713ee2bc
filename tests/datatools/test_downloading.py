"""Against a server on this machine, which plays both a bucket and the Hub."""

import hashlib
import json
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pytest
from PIL import Image

from analogyzoo import ZooError, evaluate
from analogyzoo.datatools import clear_cache, prepare
from analogyzoo_kiva import Kiva
from analogyzoo_kiva.trial_names import ROLES
from analogyzoo_raven import IRaven
from support import write_mirror, write_raven

COMMIT = "0" * 40


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        files, path = self.server.files, unquote(self.path.partition("?")[0])
        name = path.split("/resolve/")[-1].partition("/")[2]
        if "/tree/" in path:
            tree = [
                {"type": "file", "path": each, "size": len(files[each]), "oid": _tag(files[each])} for each in files
            ]
            return self.reply(200, json.dumps(tree).encode())
        if path.startswith("/api/datasets"):
            info = {"id": "a/b", "sha": COMMIT, "siblings": [{"rfilename": each} for each in files]}
            return self.reply(200, json.dumps(info).encode())
        if name not in files:
            return self.reply(403, b"")
        start = int((self.headers["Range"] or "0").strip("bytes=-"))
        if self.command == "GET":
            self.server.starts.append(start)
        cut = self.server.cut if self.server.cut_only in name else None
        return self.reply(206 if start else 200, files[name][start:], _tag(files[name]), cut and max(0, cut - start))

    def reply(self, status, body, tag="", cut=None):
        self.send_response(status)
        for key, value in {"Content-Length": len(body), "ETag": f'"{tag}"', "X-Repo-Commit": COMMIT}.items():
            self.send_header(key, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:cut])

    def log_message(self, *_):
        pass


def _tag(content):
    return hashlib.sha1(content).hexdigest()


@pytest.fixture
def server(monkeypatch, cache):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.starts, server.cut, server.cut_only = {}, [], None, ""
        monkeypatch.setattr("huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE", 1000)
        for timeout in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):  # whatever the environment sets
            monkeypatch.setattr(f"huggingface_hub.constants.{timeout}", 10)
        monkeypatch.setattr("time.sleep", lambda seconds: None)  # between retries
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("HF_ENDPOINT", url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(IRaven, "public_files", lambda *_: [f"{url}/data.zip"])
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def zipped(folder, ids):
    write_raven(folder, ids)
    return Path(shutil.make_archive(folder, "zip", folder)).read_bytes()


@pytest.mark.parametrize("changed", [False, True])
def test_a_download_resumes_unless_the_file_has_changed(server, tmp_path, capsys, changed):
    server.files["data.zip"], server.cut = zipped(tmp_path / "old", [8, 9]), 5000
    with pytest.raises(ZooError, match="could not be downloaded"):
        prepare("i-raven")
    with pytest.raises(ZooError, match="needs its files"):
        evaluate("chance", "i-raven")
    server.cut, server.starts = None, []
    if changed:
        server.files["data.zip"] = zipped(tmp_path / "new", [18, 19])
    assert prepare("i-raven") == [("test", 2, 14_000)]
    assert server.starts == [0 if changed else 5000] and "GPL" in capsys.readouterr().err
    assert min(evaluate("chance", "i-raven").predictions) == ("Center/18" if changed else "Center/8")
    prepare("i-raven")
    assert len(server.starts) == 1


def test_a_refused_or_missing_download_says_where_the_files_are(server):
    with pytest.raises(ZooError, match=r"403.*github\.com/husheng12345"):
        prepare("i-raven")
    with pytest.raises(ZooError, match="ravens-matrices"):
        prepare("pgm/interpolation")


def test_a_hub_mirror_is_downloaded_one_split_at_a_time(server, tmp_path):
    for split, ids in {"test": [8, 9], "train": [0]}.items():
        path = write_mirror(
            tmp_path / f"center_single/{split}-00000-of-00001.parquet", write_raven(tmp_path / "raw", ids)
        )
        server.files[f"center_single/{path.name}"] = path.read_bytes()
    assert prepare("raven", ["test"]) == [("test", 2, 14_000)]
    with pytest.raises(ZooError, match="no train split"):
        evaluate("chance", "raven", "train")


def test_half_a_hub_download_is_no_benchmark(server, tmp_path, cache):
    for layout, ids in {"center_single": [8, 9], "distribute_four": [18]}.items():
        path = write_mirror(tmp_path / layout / "test-00000-of-00001.parquet", write_raven(tmp_path / "raw", ids))
        server.files[f"{layout}/{path.name}"] = path.read_bytes()
    server.cut, server.cut_only = 2000, "distribute_four"
    with pytest.raises(ZooError, match="could not be downloaded"):
        prepare("raven", ["test"])
    with pytest.raises(ZooError, match="needs its files"):
        evaluate("chance", "raven")
    server.cut = None
    assert prepare("raven", ["test"]) == [("test", 3, 14_000)]
    (cache / "downloads/raven/notes.txt").write_text("mine")
    clear_cache(downloads=True)
    assert [file.name for file in (cache / "downloads/raven").iterdir()] == ["notes.txt"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_kiva_fetches_its_own_folder_alone(tmp_path, cache, monkeypatch):
    repository = tmp_path / "repository"
    for folder in ("KiVA", "stitched_KiVA"):
        (repository / "transformed objects" / folder).mkdir(parents=True)
        for role in ROLES["kiva"]:
            Image.new("L", (8, 8), len(folder)).save(repository / f"transformed objects/{folder}/ReflectX_0_{role}.png")
    for command in ("init -q", "add .", "-c user.name=test -c user.email=test@example.org commit -qm trials"):
        subprocess.run(["git", *command.split()], cwd=repository, check=True)
    [address] = Kiva().public_files("test")
    local = address.replace("https://github.com/ey242/KiVA", repository.as_uri())
    monkeypatch.setattr(Kiva, "public_files", lambda *_: [local])
    assert prepare("kiva") == [("test", 1, 700)]
    assert [folder.name for folder in cache.glob("downloads/kiva/transformed objects/*")] == ["KiVA"]

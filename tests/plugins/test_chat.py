"""Against a server of the test's own, on loopback."""

import base64
import io
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image

from analogyzoo import ZooError, build_leaderboard, create_solver, evaluate, load_benchmark
from analogyzoo.datatools import clear_cache
from analogyzoo.testing import check_component
from analogyzoo_chat.server import key_variable

KIVA = load_benchmark("kiva-synth", {"test_size": 6})
SECRET = "sk-secret-0123456789"


def completion(text="Answer: B", finish="stop", refusal=None):
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": text, "refusal": refusal},
    }
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}}


def error(status, **fields):
    return status, {"error": {"message": "no", **fields}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append(({name.title(): value for name, value in self.headers.items()}, body))
        status, reply = self.server.script.pop(0) if self.server.script else self.server.usual()
        content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(cache, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.calls = []
        running.script = []
        running.usual = completion
        running.url = f"http://127.0.0.1:{running.server_port}/v1"
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


def chat(server, **options):
    return create_solver("chat", **{"model": "little", "base_url": server.url, "parallel": 1, "size": 48} | options)


def test_it_keeps_the_solvers_contract(server):
    check_component(chat(server).options)
    assert server.calls


def test_a_rerun_pays_for_nothing_twice(server, capsys):
    first = evaluate(chat(server), KIVA, limit=2)
    assert "2 calls to make to little" in capsys.readouterr().err
    clear_cache()
    result = evaluate(chat(server, parallel=3), KIVA)
    assert "4 calls to make" in capsys.readouterr().err and len(server.calls) == 6
    assert [taken for _, taken in result.predictions.values()] == [[1]] * 6
    assert (first.tokens, result.tokens["completion_tokens"]) == ({"prompt_tokens": 200, "completion_tokens": 14}, 42)
    evaluate(chat(server, request={"temperature": 0}), KIVA, limit=1)
    assert server.calls[-1][1]["temperature"] == 0 and set(server.calls[0][1]) == {"model", "messages"}


def test_a_dry_run_counts_the_calls_and_makes_none(server, capsys):
    evaluate(chat(server), KIVA, limit=2)
    build_leaderboard([chat(server)], benchmarks=[KIVA], dry_run=True)
    assert "kiva-synth: 4 calls to make" in capsys.readouterr().err
    assert len(server.calls) == 2


def test_replies_that_name_no_choice_are_counted_apart(server):
    server.script = [
        completion("It is B or C."),
        completion("Answer: B, but then", finish="length"),
        completion(None, finish="length"),
        completion(None, refusal="I cannot"),
        error(400, code="content_policy_violation"),
        completion("Answer: D"),
    ]
    result = evaluate(chat(server), KIVA)
    assert (result.accuracy, result.unanswered, result.caveats()) == (0, 6, ["2 unreadable", "2 cut off", "2 refused"])


@pytest.mark.parametrize("failure", [[error(500)] * 3, [(200, {"choices": []})], [(200, b"<html>")]])
def test_a_transport_failure_is_neither_scored_nor_cached(server, failure):
    server.script = [completion(), *failure]
    with pytest.raises(ZooError, match="nothing was scored"):
        evaluate(chat(server, retries=2), KIVA)
    assert len(server.calls) == 1 + len(failure)
    assert evaluate(chat(server), KIVA).unanswered == 0 and len(server.calls) == 6 + len(failure)


def test_a_passing_error_is_retried(server):
    server.script = [error(429), error(503)]
    assert evaluate(chat(server), KIVA).unanswered == 0 and len(server.calls) == 8


@pytest.mark.parametrize("failure", [error(401), error(404), error(400), error(429, type="insufficient_quota")])
def test_an_error_that_will_not_pass_stops_the_run(server, failure):
    server.usual = lambda: failure
    with pytest.raises(ZooError, match=f"^the server answered {failure[0]}"):
        evaluate(chat(server, retries=0), KIVA)
    assert len(server.calls) == 1


def test_calls_run_in_parallel_up_to_the_limit(server):
    running = []
    most = []

    def slow():
        running.append(1)
        most.append(len(running))
        time.sleep(0.3)
        running.pop()
        return completion()

    server.usual = slow
    evaluate(chat(server, parallel=3), KIVA)
    assert 1 < max(most) <= 3


@pytest.mark.parametrize(("pictures", "count"), [("sheet", 1), ("panels", 6)])
def test_what_is_sent(server, pictures, count):
    result = evaluate(chat(server, pictures=pictures, prompt="{x} $5: $letters", detail="low"), KIVA, limit=1)
    *images, words = server.calls[0][1]["messages"][0]["content"]
    assert words["text"] == result.model.options["prompt"] == "{x} $5: A, B, C" and len(images) == count
    assert Image.open(io.BytesIO(base64.b64decode(images[0]["image_url"]["url"].partition(",")[2]))).format == "PNG"


def test_openais_credentials_go_to_no_other_server(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", SECRET)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"authorization: Bearer {SECRET}\nX-Gateway-Key: {SECRET}")
    evaluate(chat(server), KIVA, limit=1)
    assert SECRET not in str(server.calls[0])
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert create_solver("chat", model="any").server.client.base_url.host == "api.openai.com"


def test_a_servers_own_key_is_sent_and_never_saved(server, monkeypatch, cache):
    monkeypatch.setenv(key_variable(server.url), SECRET)
    server.script = [error(400, code="invalid_prompt", message=SECRET), completion(SECRET)]
    board = build_leaderboard([chat(server)], benchmarks=[KIVA])
    assert server.calls[0][0]["Authorization"] == f"Bearer {SECRET}" and "1 refused" in str(board)
    assert not [file for file in cache.rglob("*.json") if SECRET in file.read_text() or server.url in file.read_text()]
    server.usual = lambda: error(401, message=f"{SECRET} is wrong")
    with pytest.raises(ZooError, match="ANALOGYZOO_KEY_127_0_0_1__") as raised:
        evaluate(chat(server, model="other"), KIVA)
    assert SECRET not in str(raised.value)


def test_each_host_has_a_variable_of_its_own():
    hosts = ["api.openai.com.example.org", "api.openai.com:8443", "a-b.example", "a.b.example", "a_b.example", "openai"]
    addresses = ["https://api.openai.com/v1", "http://api.openai.com/v1", *(f"https://{host}/v1" for host in hosts)]
    first, *others = map(key_variable, addresses)
    assert first == "OPENAI_API_KEY" and len({first, *others}) == len(addresses)


@pytest.mark.parametrize("address", [f"https://me:{SECRET}@example.org", f"https://example.org?key={SECRET}", SECRET])
def test_an_address_with_a_key_in_it_is_refused(address):
    with pytest.raises(ZooError, match="base_url") as raised:
        create_solver("chat", model="any", base_url=address)
    assert SECRET not in str(raised.value)


def test_the_command_line_takes_a_file_of_options(server, cli, tmp_path):
    (tmp_path / "chat.yaml").write_text(f"name: chat\nmodel: little\nbase_url: {server.url}\n")
    status, out, _ = cli("eval", tmp_path / "chat.yaml", "kiva-synth", "test_size=3")
    assert status == 0 and "300 prompt tokens" in out
    assert "model: this key is required" in cli("eval", "chat", "kiva-synth")[2]

"""A model on a server, through the command line."""

import json
import os
import re
import shutil
import socket
import subprocess
import threading
import time

import pytest
from typer.testing import CliRunner

from ppnmt_cli.cli.app import app
from ppnmt_cli.models.served import connection
from tests.models.chat_servers import HANG_UP, ChatServer, Response

GERMAN = {
    "The house is old.": "Das Haus ist alt.",
    "The town is small.": "Die Stadt ist klein.",
    "The work is hard.": "Die Arbeit ist hart.",
    "The pay is good.": "Der Lohn ist gut.",
}
HOUSE, TOWN, *_ = GERMAN
KINDS = ["llamacpp", "ollama", "lmstudio", "openai"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(connection, "RETRY", connection.RETRY.new(backoff_factor=0))
    return tmp_path


@pytest.fixture
def start():
    servers = []

    def start_server(script=GERMAN.get, *arguments):
        servers.append(ChatServer(script, *arguments))
        return servers[-1]

    yield start_server
    for server in servers:
        server.stop()


def ppnmt(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def translate(url, *arguments, text=HOUSE):
    return ppnmt("translate", "-s", "en", "-t", "de", "--model", url, *arguments, stdin=text + "\n")


def checks_of(result):
    return [finding["check"] for finding in json.loads(result.stdout)["findings"]]


def refusal(result):
    assert (result.exit_code, result.stdout) == (1, "")
    return " ".join(result.stderr.split())


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/chat/completions", "#TINY"])
def test_each_server_translates_without_sampling(start, kind, path):
    server = start(GERMAN.get, kind)
    assert translate(server.url + path).stdout == "Das Haus ist alt.\n"
    (chat,) = server.chats
    assert (chat["model"], chat.get("options", chat)["temperature"]) == ("tiny", 0)


def test_ollama_is_told_neither_to_cut_nor_to_think(start):
    server = start(GERMAN.get, "ollama", ["other:7b", "tiny:latest"])
    translate(f"{server.url}#tiny")
    (chat,) = server.chats
    assert (chat["model"], chat["truncate"], chat["shift"], chat["think"]) == ("tiny:latest", False, False, False)


@pytest.mark.parametrize("name", ["", "#three"])
def test_the_choice_of_models_is_listed(start, name):
    assert "after a #: one, two" in refusal(translate(start(GERMAN.get, "openai", ["one", "two"]).url + name))


@pytest.mark.parametrize("sign", ["list", "show", "name"])
def test_a_model_in_ollamas_cloud_is_refused(start, sign):
    server = start(GERMAN.get, "ollama", ["big:120b-cloud" if sign == "name" else "big"])
    if sign != "name":
        (server.models["big"] if sign == "list" else server.props)["remote_host"] = "https://cloud.invalid"
    assert "its cloud" in refusal(translate(server.url, "--allow-remote", "cloud.invalid"))
    assert not server.chats


@pytest.fixture
def no_network(monkeypatch):
    """The hosts that were about to be looked up. None is, and no connection is made."""
    hosts = []

    def refuse(host, *arguments, **options):
        hosts.append(host)
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", lambda *arguments: pytest.fail("a connection was tried"))
    return hosts


@pytest.mark.parametrize(
    "host", ["gpu.invalid", "192.0.2.1:8080", "[2001:db8::1]", "localhost.invalid", "127.0.0.1.invalid"]
)
def test_another_host_is_refused_before_any_connection(no_network, folder, host):
    assert "is not this machine" in refusal(translate(f"http://{host}", "--allow-remote", "other.invalid"))
    (folder / "p.yaml").write_text(f"source: en\ntarget: de\nmodels: ['https://{host}']\n")
    assert "--allow-remote" in refusal(ppnmt("translate", "-p", "p.yaml", stdin=HOUSE))
    assert not no_network


def test_only_the_flag_allows_another_host(no_network, folder):
    (folder / "p.yaml").write_text("source: en\ntarget: de\nallow_remote: gpu.invalid\n")
    assert "unknown key" in refusal(ppnmt("translate", "-p", "p.yaml", stdin=HOUSE))
    assert "is not running" in refusal(translate("http://gpu.invalid", "--allow-remote", "GPU.invalid"))
    assert set(no_network) == {"gpu.invalid"}


@pytest.mark.parametrize("url", ["http://", "http://localhost:port", "http://localhost:secret@gpu.invalid"])
def test_a_bad_address_is_refused(no_network, url):
    assert "secret" not in refusal(translate(url))
    assert not no_network


def test_no_proxy_or_redirect_is_followed(start, monkeypatch):
    elsewhere = start()
    for name in "HTTP_PROXY", "http_proxy", "ALL_PROXY":
        monkeypatch.setenv(name, elsewhere.url)
    for name in "NO_PROXY", "no_proxy":
        monkeypatch.delenv(name, raising=False)
    server = start(lambda source: Response(307, "", [("Location", f"{elsewhere.url}/v1/chat/completions")]))
    assert "no redirect is followed" in refusal(translate(server.url))
    assert not elsewhere.requests


def test_a_key_is_sent(start, monkeypatch):
    server = start(lambda source: Response(401))
    assert "PPNMT_MODEL_KEY" in refusal(translate(server.url))
    monkeypatch.setenv("PPNMT_MODEL_KEY", "word")
    translate(server.url)
    assert server.requests[-1][1]["Authorization"] == "Bearer word"


def test_requests_run_side_by_side(start):
    all_there = threading.Barrier(len(GERMAN), timeout=20)
    server = start(lambda source: (all_there.wait(), GERMAN[source])[1])
    assert translate(server.url, text=" ".join(GERMAN)).stdout == " ".join(GERMAN.values()) + "\n"


def test_a_busy_server_is_asked_again_but_not_for_ever(start):
    answers = [Response(503), Response(429), GERMAN[HOUSE]]
    assert translate(start(lambda source: answers.pop(0)).url).stdout == "Das Haus ist alt.\n"
    broken = start(lambda source: Response(500, {"error": {"message": "out of memory"}}))
    assert "out of memory" in refusal(translate(broken.url))
    assert len(broken.chats) == 6


def test_a_silent_server_is_given_up(start, monkeypatch):
    monkeypatch.setenv("PPNMT_MODEL_TIMEOUT", "0.5")
    ended = threading.Event()
    server = start(lambda source: ended.wait() and HANG_UP)
    assert "no answer in 0.5 seconds" in refusal(translate(server.url))
    assert len(server.sources) == len(set(server.sources))
    ended.set()


def test_a_server_that_dies_gives_one_message_and_the_next_run_goes_on(start, folder):
    for name in "a.txt", "b.txt":
        (folder / name).write_text("\n".join(GERMAN))
    server = start(lambda source: HANG_UP if source == TOWN else GERMAN[source])
    assert refusal(translate(server.url, "a.txt", "b.txt", "-o", "out")).count("stopped answering") == 1
    server.script, server.chats = GERMAN.get, []
    assert translate(server.url, "a.txt", "b.txt", "-o", "out").exit_code == 0
    assert server.sources == [TOWN]
    assert (folder / "out" / "b.txt").read_text() == "\n".join(GERMAN.values())


@pytest.mark.parametrize("kind", KINDS)
def test_the_cache_tells_served_models_apart(start, kind):
    server = start(GERMAN.get, kind)
    translate(server.url), translate(server.url)
    server.models["tiny"] = {"ollama": {"digest": "new"}, "lmstudio": {"quantization": "Q8"}}.get(kind, {})
    server.props["model_path"] = "other/tiny.gguf"
    if kind == "openai":
        server.models = {"other": {}}
    translate(server.url)
    assert len(server.chats) == 2


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Response(400, {"error": {"message": "exceeds the available context size"}}), "no room for a prompt"),
        (Response(200, {"error": "the runner crashed"}), "the runner crashed"),
        (Response(200, "<html>"), "does not answer as a chat server does"),
        (Response(200, {"choices": [], "message": None}), "does not answer as a chat server does"),
    ],
)
@pytest.mark.parametrize("kind", ["ollama", "openai"])
def test_a_failure_is_named(start, kind, answer, message):
    assert message in refusal(translate(start(lambda source: answer, kind).url))


@pytest.mark.parametrize(
    ("kind", "usage"),
    [("openai", {"prompt_tokens": 5}), ("lmstudio", {"total_tokens": 64}), ("ollama", {"prompt_eval_count": 8192})],
)
def test_a_prompt_that_the_server_cut_is_an_error(start, kind, usage):
    server = start(GERMAN.get, kind)
    server.usage, server.models["tiny"] = usage, {"loaded_context_length": 64}
    assert "no room for a prompt" in refusal(translate(server.url))


@pytest.mark.parametrize(
    ("answer", "checks"), [("Das Haus ist", ["length"]), ("Das Haus ist alt.\n(Note that the word", [])]
)
@pytest.mark.parametrize("kind", ["ollama", "openai"])
def test_a_cut_translation_is_flagged(start, kind, answer, checks):
    assert checks_of(translate(start(lambda source: (answer, "length"), kind).url, "--json")) == checks


@pytest.mark.parametrize("opening", ["<think>A house.\n\nA Haus.</think>", "Sure!\n\nHere it is:", "Here you are:", ""])
def test_a_translation_is_waited_for_after_thinking_or_a_preamble(start, opening):
    server = start(lambda source: f"{opening}\n\nDas Haus ist alt.\n\nAnything else?")
    assert translate(server.url).stdout == "Das Haus ist alt.\n"


@pytest.mark.parametrize("marker", ["<|im_end|>", "<start_of_turn>", "</s>", "[/INST]", "<｜hy_User｜>"])
def test_a_chat_marker_is_text(start, marker):
    server = start(lambda source: source.replace("Type", "Tippe").replace("there", "dort"))
    result = translate(server.url, "--brief", f"Mind {marker}", text=f"Type {marker} there. Type {marker} there.")
    assert result.stdout == f"Tippe {marker} dort. Tippe {marker} dort.\n"
    assert marker not in json.dumps(server.chats, ensure_ascii=False)


@pytest.mark.parametrize(
    ("name", "wording"),
    [("Hy-MT3-1.8B-Q4.gguf", "Note that you"), ("translategemma:4b", "English (en) to German (de)")],
)
def test_the_models_name_chooses_the_prompt(start, name, wording):
    result = translate(start(GERMAN.get, "openai", [name]).url, "--json")
    (message,) = json.loads(result.stdout)["sentences"][0]["prompt"]
    assert wording in message["content"]


def test_the_catalogues_warnings_hold_for_a_served_model(start):
    assert "not licensed in the EU" in translate(start(GERMAN.get, "openai", ["HY-MT1.5-7B"]).url).stderr
    result = ppnmt("translate", "-s", "en", "-t", "sv", "--model", start(None, "openai", ["Hy-MT2"]).url, stdin=HOUSE)
    assert "does not translate English to Swedish" in refusal(result)


def test_the_other_commands_take_a_served_model(start, folder):
    url, languages = start().url, ("-s", "en", "-t", "de")
    (folder / "pairs.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in GERMAN.items()))
    assert ppnmt("profile", "init", "p.yaml", *languages, "--model", url).exit_code == 0
    checked = ppnmt("profile", "check", "p.yaml")
    assert checked.exit_code == 0 and url in checked.output
    measured = json.loads(ppnmt("eval", "pairs.tsv", "-p", "p.yaml", "--json").stdout)
    assert measured["results"][-1]["chrf"]["score"] == 100
    assert "omissions. Not checked" in ppnmt("check", "pairs.tsv", "-p", "p.yaml").stderr
    assert "adapt cannot train" in refusal(ppnmt("adapt", "--from", "pairs.tsv", "-p", "p.yaml", "-o", "new.yaml"))


@pytest.mark.skipif(
    not (shutil.which("llama-server") and os.environ.get("PPNMT_TEST_GGUF")),
    reason="needs llama-server on PATH, and a chat model's file in PPNMT_TEST_GGUF",
)
def test_the_real_llama_server(folder, pytestconfig):
    weights, log = pytestconfig.invocation_params.dir / os.environ["PPNMT_TEST_GGUF"], folder / "log"
    command = ["llama-server", "-m", weights, "--host", "127.0.0.1", "--port", "0", "-t", "1", "-c", "512", "-np", "1"]
    with log.open("wb") as stream, subprocess.Popen(command, stdout=stream, stderr=stream) as server:
        try:
            while not (found := re.search(r"listening on (http://[\d.:]+)", log.read_text(errors="replace"))):
                assert server.poll() is None
                time.sleep(0.2)
            record = json.loads(translate(found[1], "--json", text="Hello {name}.").stdout)
            assert "{name}" in record["translation"] and record["sentences"][0]["prompt"]
            assert "no room for a prompt" in refusal(translate(found[1], "--brief", "Be plain. " * 400))
        finally:
            server.kill()
    assert "is not running" in refusal(translate(found[1]))

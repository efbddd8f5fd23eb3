import asyncio
import http.client
import json
import signal
import socket
import sys

import deepl
import pytest
from libretranslatepy import LibreTranslateAPI
from typer.testing import CliRunner

from ppnmt_cli.cli.app import app
from ppnmt_cli.errors import ignore
from ppnmt_cli.server.access import AccessControl
from ppnmt_cli.server.limits import MAX_BODY_BYTES, MAX_TEXTS
from ppnmt_cli.server.routing import application
from ppnmt_cli.server.scheduler import Scheduler
from ppnmt_cli.server.served_profiles import ServedProfiles
from ppnmt_cli.workbench.overrides import Overrides


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost"}, 200),
        ({"Host": "LOCALHOST:8500"}, 200),
        ({"Host": "[::1]:8500"}, 200),
        ({"Host": "localhost:8500", "Origin": "http://localhost:8500", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example:8500"}, 403),
        ({"Host": "localhost:8500@other.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8500", "Origin": "http://localhost:3000"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_web_pages_are_refused(server, headers, status):
    reply = server.get("/languages", headers=headers)
    assert reply.status_code == status
    assert not any(name.lower().startswith("access-control") for name in reply.headers)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (b'{"text": ["a"', "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"text": ["\\ud800"], "target_lang": "DE"}', "UTF-8"),
        (b"text=%FF&target_lang=DE", "UTF-8"),
        (b'{"text": [1], "target_lang": "DE"}', "list of strings"),
        (b'{"text": ["a"], "target_lang": ["DE"]}', "one string"),
        (b'{"text": ["a"], "target_lang": "DE", "formality": {}}', "one of"),
        (b'{"text": ["a"], "target_lang": "!?"}', "not served"),
        (b'{"text": ["a"]}', "'target_lang' is missing"),
        (b"[]", "'text' is missing"),
        (b"", "'text' is missing"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_body_is_named(server, body, said):
    reply = server.post("/v2/translate", data=body)
    assert reply.status_code == 400 and said in reply.json()["message"]


def test_limits_of_size(server):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("POST", "/v2/translate", headers={"Content-Length": str(MAX_BODY_BYTES + 1)})
    assert connection.getresponse().status == 413
    assert server.post("/v2/translate", data=iter([b"a" * MAX_BODY_BYTES, b"a"])).status_code == 413
    assert server.post("/translate", json={"q": [""] * (MAX_TEXTS + 1), "target": "de"}).status_code == 413
    held_together = f"Look. <g0>{'I see the dog. ' * 400}</g0>"
    assert server.post("/translate", json={"q": held_together, "target": "de"}).status_code == 413


def test_a_request_names_no_file(server):
    (server.folder / "hidden.yaml").write_text("source: en\ntarget: de\n")
    for name in ("hidden", "hidden.yaml", str(server.folder / "hidden.yaml"), "../profiles/formal-de"):
        reply = server.post("/v1/translate", json={"text": "Hello", "profile": name})
        assert reply.status_code == 400 and "no profile of that name" in reply.json()["error"]


def test_a_token_other_origins_a_quiet_log_and_ctrl_c(start):
    extension = "chrome-extension://abc"
    server = start("-p", "acme.yaml", "--token", "s3cret+1", "--allow-origin", extension)
    text, expected = "Good morning.", "Moin."
    assert deepl.DeepLClient("s3cret+1", server_url=server.url).translate_text(text, target_lang="DE").text == expected
    assert LibreTranslateAPI(server.url, "s3cret+1").translate(text, "en", "de") == expected
    assert expected in server.get(f"/translate?q={text}&langpair=en|de&key=s3cret+1").text
    assert (
        expected in server.post("/v2/translate", data={"auth_key": "s3cret+1", "text": text, "target_lang": "DE"}).text
    )
    allowed = server.get(f"/t/s3cret+1/p/acme/MTRestService/TranslateJson?input={text}", headers={"Origin": extension})
    assert expected in allowed.text and allowed.headers["Access-Control-Allow-Origin"] == extension
    with pytest.raises(deepl.AuthorizationException):
        deepl.DeepLClient("wrong", server_url=server.url).translate_text(text, target_lang="DE")

    # Half a body, no HTTP at all, and a client that leaves before its answer.
    body = json.dumps({"q": [f"I see the dog {number}." for number in range(2000)], "target": "de"})
    head = f"POST /t/s3cret+1/translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    for sent in (head + body[:40], "I see the dog.\r\n\r\n", head + body):
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            connection.sendall(sent.encode())
    assert server.translate("I see the dog.", "/t/s3cret+1") == "Ich sehe den Hund."

    assert "s3cret" not in server.banner
    if sys.platform != "win32":
        server.process.send_signal(signal.SIGINT)
        output, errors = server.process.communicate(timeout=60)
        assert (output, errors.strip(), server.process.returncode) == ("", "", 130)


def test_a_port_in_use_gets_one_message(server, client_folder):
    result = CliRunner().invoke(app, ["serve", "-p", "acme.yaml", "--port", str(server.port)])
    assert result.exit_code == 1
    assert result.stderr.count("\n") == 1 and f"port {server.port} is already in use" in result.stderr


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.1", "office.example", "localhost.example"])
def test_another_address_needs_a_token(host, monkeypatch):
    """No socket is opened, even if the rule were broken."""
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it went on to listen"))
    monkeypatch.delenv("PPNMT_TOKEN", raising=False)
    result = CliRunner().invoke(app, ["serve", "-p", "formal-de", "--host", host])
    assert result.exit_code == 1 and "needs a token" in result.stderr


@pytest.mark.parametrize(
    ("path", "extra", "status"),
    [
        ("/languages", {}, 403),
        ("/t/wrong/languages", {}, 403),
        ("/t/secret/languages", {}, 200),
        ("/languages", {"authorization": "Bearer secret"}, 200),
        ("/t/secret/languages", {"origin": "https://other.example"}, 403),
        ("/health", {}, 200),
    ],
)
def test_on_another_address_the_token_decides(path, extra, status):
    """The application is called directly, with no socket."""
    web_app = application(
        AccessControl("192.0.2.1", "secret"),
        ServedProfiles(["formal-de"], [], Overrides(), ignore),
        Scheduler(),
        ignore,
    )
    headers = [(name.encode(), value.encode()) for name, value in ({"host": "office.example"} | extra).items()]
    scope = {"type": "http", "method": "GET", "path": path, "query_string": b"", "headers": headers}
    sent = []

    async def receive():
        return {"type": "http.request"}

    async def send(message):
        sent.append(message)

    asyncio.run(web_app(scope, receive, send))
    assert sent[0]["status"] == status

"""`ppnmt serve` in front of a language model's server."""

from tests.models.chat_servers import HANG_UP, ChatServer
from tests.server.conftest import Running


def test_context_comes_only_from_deepls_field(pytestconfig, tmp_path):
    chat = ChatServer(lambda source: "Sie ist da.")
    server = Running(pytestconfig.rootpath, tmp_path, "-p", "formal-de", "--model", chat.url)
    try:
        server.translate("Anna is here.")
        asked = len(chat.chats)
        server.translate("She is here.", context="The lamp has come.", formality="less")
        prompt = " ".join(message["content"] for message in chat.chats[asked]["messages"])
        assert "informal" in prompt and "The lamp has come." in prompt and "Anna" not in prompt

        chat.script = lambda source: HANG_UP
        reply = server.post("/v2/translate", json={"text": ["It is here."], "target_lang": "DE"})
        assert reply.status_code == 503 and "stopped answering" in reply.text
    finally:
        server.stop()
        chat.stop()

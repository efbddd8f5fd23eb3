"""What the server takes on, and how it says no."""

from http import HTTPStatus

MAX_BODY_BYTES = 2**20
MAX_TEXTS = 5_000
MAX_UNCUT_CHARACTERS = 5_000
"""Of text that has to be translated in one go, since a pair of tags or an ICU message holds it together."""
MAX_WAITING_REQUESTS = 128
MAX_WAITING_CHARACTERS = 2_000_000
MAX_CONNECTIONS = 512
IDLE_SECONDS = 30


class Refusal(Exception):
    """A request that gets an error. The message goes to its sender and never to the log, so it may quote the text."""

    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message)
        self.message, self.status = message, status


def too_large(message: str) -> Refusal:
    return Refusal(message, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)

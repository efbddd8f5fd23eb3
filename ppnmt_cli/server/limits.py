"""How much the server takes on."""

MAX_BODY_BYTES = 2**20
MAX_TEXTS = 5_000
MAX_UNCUT_CHARACTERS = 5_000
"""Of text that has to be translated in one go, since a pair of tags or an ICU message holds it together."""
MAX_WAITING_REQUESTS = 128
MAX_WAITING_CHARACTERS = 2_000_000
MAX_CONNECTIONS = 512
IDLE_SECONDS = 30

"""Make users' text safe to show: it must not drive the terminal or reorder what stands around it."""

import json
import re

# Control characters but for tab and line feed, direction overrides, and the surrogates of undecodable file names.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def escape_controls(text: str) -> str:
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def escaped_json(record: object) -> str:
    """One line. JSON allows some characters raw that terminals obey or that line readers split at."""
    return _ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(record, ensure_ascii=False)) + "\n"

"""ppnmt's own routes, which also give what the other protocols have no place for: findings and changes."""

import json

from ppnmt_cli.report.json_lines import json_line
from ppnmt_cli.segments import Segment
from ppnmt_cli.server.call import Call, Protocol
from ppnmt_cli.server.menu import Wish

HEALTH = "/health"
_ALTERNATIVES = tuple(map(str, range(17)))


async def translate(call: Call) -> object:
    fields = call.fields
    texts = fields.texts("text")
    selection = await call.select(Wish(fields.text("source"), fields.text("target"), fields.text("profile")), texts)
    results = await call.results(
        [Segment.build([text], f"text {number}") for number, text in enumerate(texts, 1)],
        selection,
        unadapted=fields.choice("diff", ("true", "false")) == "true",
        alternatives=int(fields.choice("alternatives", _ALTERNATIVES)),
    )
    return {"translations": [json.loads(json_line("request", result)) for result in results]}


async def health(call: Call) -> object:
    """No request is read before the models are loaded, so any answer means ready."""
    return {"status": "ok"}


PROTOCOL = Protocol({"/v1/translate": translate, HEALTH: health})

"""Token sequences with their common beginnings shared."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ppnmt_cli.decoding.guide import Tokens


@dataclass(eq=False, slots=True)
class Trie:
    children: dict[int, "Trie"] = field(default_factory=dict)
    weight: float = 0.0
    """Not zero where a sequence ends."""

    @classmethod
    def of(cls, weighted: Iterable[tuple[Tokens, float]]) -> "Trie":
        root = cls()
        for tokens, weight in weighted:
            node = root
            for token in tokens:
                node = node.children.setdefault(token, cls())
            node.weight = max(node.weight, weight)
        return root

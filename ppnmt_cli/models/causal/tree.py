"""Every token that the model has read, as a prefix tree, so that no beginning is read twice.

All prompts share their instruction, a sentence's passes share its prompt, and a beam's rows share their past.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from numpy import ndarray
from torch import Tensor

from ppnmt_cli.decoding.guide import Shift

_KEPT_SHARE = 0.7
"""Of its room, after the tree has been pruned."""


class Node:
    """A token in its place. It has no link to its parent, so it dies as soon as no tree or row holds it."""

    __slots__ = (
        "__weakref__",
        "_free_slots",
        "attention",
        "children",
        "is_read",
        "last_used",
        "shift",
        "slot",
        "state",
        "token",
    )
    state: Tensor
    """[D]: what the output layer is given."""
    attention: ndarray
    """[heads, position + 1]: where the heads that align words looked."""

    def __init__(self, token: int, slot: int, free_slots: list[int], shift: Shift | None) -> None:
        self.token, self.slot, self._free_slots = token, slot, free_slots
        """`slot` is the row that has its keys and values."""
        self.shift = shift
        """The style that it is read under."""
        self.children: Family = {}
        self.is_read, self.last_used = False, 0

    def __del__(self) -> None:
        self._free_slots.append(self.slot)


Family = dict[tuple[int, Shift | None], Node]
Path = tuple[Node, ...]
"""From a prompt's first token on."""


class PrefixTree:
    def __init__(self, room: int) -> None:
        """`room` is in tokens. Those of rows that are being decoded stay, however many they are."""
        self.room = room
        self.slots = 0
        """How many have ever been in use at once."""
        self._roots: Family = {}
        self._free_slots: list[int] = []
        self._clock = count(1)

    @property
    def held(self) -> int:
        return self.slots - len(self._free_slots)

    def extended(self, path: Path, tokens: Iterable[int], shift: Shift | None = None) -> Path:
        """A path that has begun under a shift goes on under it."""
        nodes, now = list(path), next(self._clock)
        shift = shift or (path[-1].shift if path else None)
        for token in tokens:
            children = nodes[-1].children if nodes else self._roots
            if (token, shift) not in children:
                children[token, shift] = self.loose_node(token, shift)
            nodes.append(children[token, shift])
        for node in nodes:
            node.last_used = now
        return tuple(nodes)

    def loose_node(self, token: int, shift: Shift | None = None) -> Node:
        """One that the tree does not lead to, for a state that no other row may share."""
        if not self._free_slots:
            self._free_slots.append(self.slots)
            self.slots += 1
        return Node(token, self._free_slots.pop(), self._free_slots, shift)

    def prune(self) -> None:
        """Once the room is full, drop the branches that were used longest ago."""
        if self.held <= self.room:
            return
        families = list(self._families())
        times = sorted((node.last_used for family in families for node in family.values()), reverse=True)
        for too_old in times[int(_KEPT_SHARE * self.room) :][:1]:
            for family in families:
                for key in [key for key, node in family.items() if node.last_used <= too_old]:
                    del family[key]

    def clear(self) -> None:
        self._roots.clear()

    def _families(self) -> Iterator[Family]:
        waiting = [self._roots]
        while waiting:
            yield (family := waiting.pop())
            waiting += [node.children for node in family.values()]


def first_unread(path: Sequence[Node]) -> int:
    """The unread nodes are always a path's last."""
    index = len(path)
    while index and not path[index - 1].is_read:
        index -= 1
    return index

"""The best few of a large vocabulary."""

import torch
from torch import Tensor

_BLOCK = 64


def top_k(table: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """torch.topk, several times faster: the k best lie in the k blocks with the best maxima. [R, V] -> twice [R, k]"""
    rows, size = table.shape
    whole = size // _BLOCK * _BLOCK
    columns = torch.arange(size, device=table.device)
    if whole > k * _BLOCK:
        blocks = table[:, :whole].unflatten(1, (-1, _BLOCK)).amax(-1).topk(k).indices
        in_blocks = columns[:whole].view(-1, _BLOCK)[blocks].flatten(1)
        columns = torch.cat([in_blocks, columns[whole:].expand(rows, -1)], dim=1)
    columns = columns.expand(rows, -1)
    scores, places = table.gather(1, columns).topk(min(k, size))
    return scores, columns.gather(1, places)

"""A batch of source sentences as one decoder layer attends to them. Shapes are named as in `network`."""

from typing import NamedTuple

from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ppnmt_cli.models.network import padding_mask


class Source(NamedTuple):
    keys: Tensor
    """[S, H, K, T]. Stored transposed, they meet a beam's few queries several times faster than in fused attention."""
    values: Tensor
    """[S, H, T, K]"""
    mask: Tensor

    @classmethod
    def of(cls, keys_values: Tensor, lengths: list[int], heads: int) -> "Source":
        """From all sentences' positions, one after the other."""
        padded = pad_sequence(list(keys_values.split(lengths)), batch_first=True)
        keys, values = padded.unflatten(-1, (2, heads, -1)).permute(2, 0, 3, 1, 4)
        return cls(keys.mT.contiguous(), values.contiguous(), padding_mask(lengths, padded.device))

    def select(self, sentences: slice | list[int]) -> "Source":
        return Source(self.keys[sentences], self.values[sentences], self.mask[sentences])

    def weights(self, queries: Tensor) -> Tensor:
        """[S, H, queries, K] -> [S, H, queries, T]"""
        return (queries @ self.keys).add_(self.mask).softmax(-1)

"""Reading `pytorch_model.bin`, in torch's zip format and in the older one that Opus-MT is published in.

`torch.load` will not do: new releases refuse the older format unless they may run the file's code, and old releases
have known ways past `weights_only`. Here the pickle yields only a description of where each tensor's bytes lie.
"""

import mmap
import pickle
import struct
import zipfile
from collections import OrderedDict
from pathlib import Path
from types import SimpleNamespace
from typing import Any, BinaryIO, NamedTuple

import torch
from torch import Tensor

_OLD_FORMAT_MAGIC = 0x1950A86A20F9469CFC6C
_STORAGE_TYPES = {
    "FloatStorage": torch.float32,
    "HalfStorage": torch.float16,
    "BFloat16Storage": torch.bfloat16,
    "DoubleStorage": torch.float64,
    "LongStorage": torch.int64,
    "IntStorage": torch.int32,
    "ByteStorage": torch.uint8,
    "BoolStorage": torch.bool,
}


class Unreadable(Exception):
    """The file is not a sound checkpoint. The message is the cause, for the user."""


class _Storage(NamedTuple):
    key: str
    dtype: torch.dtype
    length: int

    @property
    def size(self) -> int:
        return self.length * self.dtype.itemsize


class _View(NamedTuple):
    storage: _Storage
    offset: int
    shape: tuple[int, ...]
    stride: tuple[int, ...]

    @property
    def span(self) -> int:
        """How many of the storage's elements lie between its first and its last."""
        if 0 in self.shape:
            return 0
        return 1 + sum((size - 1) * step for size, step in zip(self.shape, self.stride, strict=True))


class PickledTensor(NamedTuple):
    """A tensor that has not been read yet. Tied weights compare equal."""

    file: Path
    start: int
    """Of its storage, in bytes."""
    view: _View

    def read(self) -> Tensor:
        # Copied, not mapped, since the older format does not align its data.
        flat = torch.empty(self.view.span, dtype=self.view.storage.dtype)
        with self.file.open("rb") as stream:
            stream.seek(self.start + self.view.offset * flat.itemsize)
            if stream.readinto(flat.view(torch.uint8).numpy().data) != flat.nbytes:
                raise Unreadable("the file is cut short")
        return flat.as_strided(self.view.shape, self.view.stride)


def index_pickled(file: Path) -> dict[str, PickledTensor]:
    with file.open("rb") as stream:
        try:
            is_zip = stream.read(2) == b"PK"
            views, starts = _zip_format(stream) if is_zip else _old_format(stream)
            tensors = {name: PickledTensor(file, starts[view.storage], view) for name, view in views.items()}
        except Unreadable:
            raise
        except Exception as error:  # Bytes that are no pickle can make an unpickler raise nearly anything.
            raise Unreadable("the file is cut short, or is no PyTorch checkpoint") from error
    if any(start + storage.size > file.stat().st_size for storage, start in starts.items()):
        raise Unreadable("the file is cut short")
    return tensors


def _old_format(stream: BinaryIO) -> tuple[dict[str, _View], dict[_Storage, int]]:
    """Five pickles in a row, and then each storage after its length."""
    # Unlike a file, a mapping allocates nothing for a read that is longer than what is left.
    with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if _Unpickler(data).load() != _OLD_FORMAT_MAGIC:
            raise Unreadable("the file is no PyTorch checkpoint")
        _Unpickler(data).load()
        if not _Unpickler(data).load()["little_endian"]:
            raise Unreadable("the file is big-endian")
        unpickler = _Unpickler(data)
        views = _views(unpickler.load())
        keys = _Unpickler(data).load()
        starts, position = {}, data.tell()
        for storage in map(unpickler.storages.__getitem__, keys):
            if struct.unpack_from("<q", data, position) != (storage.length,):
                raise Unreadable("a tensor's length differs from its description")
            starts[storage] = position + 8
            position += 8 + storage.size
    return views, starts


def _zip_format(stream: BinaryIO) -> tuple[dict[str, _View], dict[_Storage, int]]:
    """One folder, with the pickle `data.pkl` and an uncompressed member for each storage."""
    with zipfile.ZipFile(stream) as archive:
        members = {member.filename.partition("/")[2]: member for member in archive.infolist()}
        if any(member.compress_type != zipfile.ZIP_STORED for member in members.values()):
            raise Unreadable("the file was compressed after torch wrote it")
        if "byteorder" in members and archive.read(members["byteorder"]) != b"little":
            raise Unreadable("the file is big-endian")
        with archive.open(members["data.pkl"]) as description:
            unpickler = _Unpickler(description)
            views = _views(unpickler.load())
    starts = {}
    for storage in unpickler.storages.values():
        member = members[f"data/{storage.key}"]
        if member.file_size != storage.size:
            raise Unreadable("a tensor's length differs from its description")
        # A member's local header is 30 bytes, which end with the lengths of the two fields that follow it.
        stream.seek(member.header_offset + 26)
        starts[storage] = member.header_offset + 30 + sum(struct.unpack("<HH", stream.read(4)))
    return views, starts


def _views(state: Any) -> dict[str, _View]:
    views = {name: view for name, view in dict.items(state) if isinstance(name, str) and isinstance(view, _View)}
    for name, view in views.items():
        is_counted = all(type(number) is int and number >= 0 for number in (view.offset, *view.shape, *view.stride))
        if not is_counted or view.offset + view.span > view.storage.length:
            raise Unreadable(f"the tensor {name!r} lies outside its data")
    return views


class _Unpickler(pickle._Unpickler):
    """Imports nothing, and gives a pickle nothing of torch's to call.

    It extends the Python unpickler because the C one allocates as much memo as a damaged index asks for.
    """

    # No checkpoint has a bytearray, and that opcode fills as much memory as a damaged length asks for.
    dispatch = {code: load for code, load in pickle._Unpickler.dispatch.items() if code != pickle.BYTEARRAY8[0]}  # noqa: RUF012

    def __init__(self, stream: Any) -> None:
        def whole_line() -> bytes:
            # A name that is cut off would otherwise be reported as foreign code.
            if not (line := stream.readline()).endswith(b"\n"):
                raise EOFError
            return bytes(line)

        super().__init__(SimpleNamespace(read=stream.read, readline=whole_line))
        self.storages: dict[str, _Storage] = {}

    def find_class(self, module: str, name: str) -> Any:
        if module == "torch" and name in _STORAGE_TYPES:
            return _STORAGE_TYPES[name]
        match module, name:
            case "collections", "OrderedDict":
                return OrderedDict
            case "torch._utils", "_rebuild_tensor" | "_rebuild_tensor_v2":
                return lambda storage, offset, shape, stride, *_: _View(storage, offset, tuple(shape), tuple(stride))
            case "torch._utils", "_rebuild_parameter":
                return lambda view, *_: view
        raise Unreadable(f"the file holds more than weights: it asks for {f'{module}.{name}'[:80]!r}, which is not run")

    def persistent_load(self, reference: Any) -> _Storage:
        kind, dtype, key, _device, length, *part_of = reference
        is_typed = isinstance(dtype, torch.dtype) and type(length) is int
        if kind != "storage" or any(part_of) or not is_typed or length < 0:
            raise Unreadable("the file holds more than plain tensors")
        return self.storages.setdefault(key, _Storage(key, dtype, length))

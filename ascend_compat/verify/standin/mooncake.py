"""Mooncake's transfer engine and store. They really copy the bytes, and only from or to registered memory."""

from __future__ import annotations

import ctypes
import os
import tempfile
import threading
from collections.abc import Sequence
from multiprocessing.connection import Client, Listener

from . import trace
from .surface import importable, only

_registered: dict[int, int] = {}
"""The size of the region at each address."""
_objects: dict[str, bytes] = {}
"""What the store holds. A real one keeps it on other hosts."""


def _place(address: int, size: int) -> list[int]:
    """The number of the registered region that holds these bytes, and their offset in it."""
    for number, (start, length) in enumerate(_registered.items()):
        if start <= address and address + size <= start + length:
            return [number, address - start]
    raise RuntimeError(f"Mooncake was asked for {size} bytes of memory that was not registered")


def _places(addresses: Sequence[int], sizes: Sequence[int]) -> list[list[int]]:
    return [_place(address, size) for address, size in zip(addresses, sizes, strict=True)]


def _read(addresses: Sequence[int], sizes: Sequence[int]) -> bytes:
    return b"".join(map(ctypes.string_at, addresses, sizes))


def _write(addresses: Sequence[int], sizes: Sequence[int], content: bytes) -> None:
    if sum(sizes) != len(content):
        raise RuntimeError(f"Mooncake was given room for {sum(sizes)} bytes, and has {len(content)}")
    for address, size in zip(addresses, sizes, strict=True):
        ctypes.memmove(address, content, size)
        content = content[size:]


def _socket(port: object) -> str:
    """Engines meet at a Unix socket in the launch's private folder. Their process id serves as the port."""
    return os.path.join(tempfile.gettempdir(), f"mooncake-{port}")


def _serve_reads(listener: Listener) -> None:
    while True:
        with listener.accept() as reader:
            addresses, sizes = reader.recv()
            try:
                reader.send((_places(addresses, sizes), _read(addresses, sizes)))
            except RuntimeError as error:
                reader.send(error)


class TransferEngine:
    def initialize(self, local_hostname: str, metadata_server: str, protocol: str, device_name: str) -> int:
        only("P2PHANDSHAKE", metadata_server=metadata_server)
        trace.record("mooncake.initialize", protocol=protocol, device_name=device_name)
        listener = Listener(_socket(self.get_rpc_port()))
        threading.Thread(target=_serve_reads, args=(listener,), daemon=True).start()
        return 0

    def get_rpc_port(self) -> int:
        return os.getpid()

    def get_engine(self) -> TransferEngine:
        return self

    def register_memory(self, address: int, size: int) -> int:
        trace.record("mooncake.register_memory", address=address, size=size)
        _registered[address] = size
        return 0

    def batch_transfer_sync_read(
        self, target: str, buffers: list[int], peer_buffers: list[int], lengths: list[int]
    ) -> int:
        with Client(_socket(target.rpartition(":")[2])) as peer:
            peer.send((peer_buffers, lengths))
            answer = peer.recv()
        if isinstance(answer, RuntimeError):
            raise answer
        source, content = answer
        trace.record(
            "mooncake.batch_transfer_sync_read", into=_places(buffers, lengths), source=source, sizes=lengths
        )
        _write(buffers, lengths, content)
        return 0


class ReplicateConfig:
    """Says which hosts keep an object, which changes no result."""


class MooncakeDistributedStore:
    """The trace leaves out the keys, since vLLM may seed its block hashes anew in each process."""

    def setup(self, **settings: object) -> int:
        return 0

    def batch_is_exist(self, keys: list[str]) -> list[int]:
        return [int(key in _objects) for key in keys]

    def batch_put_from_multi_buffers(
        self, keys: list[str], buffers: list[list[int]], sizes: list[list[int]], config: ReplicateConfig
    ) -> list[int]:
        for key, addresses, lengths in zip(keys, buffers, sizes, strict=True):
            trace.record("mooncake.put", source=_places(addresses, lengths), sizes=lengths)
            _objects.setdefault(key, _read(addresses, lengths))
        return [0] * len(keys)

    def batch_get_into_multi_buffers(
        self, keys: list[str], buffers: list[list[int]], sizes: list[list[int]]
    ) -> list[int]:
        for key, addresses, lengths in zip(keys, buffers, sizes, strict=True):
            number = list(_objects).index(key)
            trace.record("mooncake.get", object=number, into=_places(addresses, lengths), sizes=lengths)
            _write(addresses, lengths, _objects[key])
        return [len(_objects[key]) for key in keys]


def install() -> None:
    importable("mooncake")
    importable("mooncake.engine", TransferEngine=TransferEngine)
    importable(
        "mooncake.store", MooncakeDistributedStore=MooncakeDistributedStore, ReplicateConfig=ReplicateConfig
    )

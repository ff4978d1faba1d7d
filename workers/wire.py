"""New facts and hints on their way between workers."""

import struct
from collections.abc import Sequence

import pyarrow as pa

_SIZES = struct.Struct("<QQ")


def pack(batches: Sequence[pa.RecordBatch], hints: bytes = b"") -> bytes:
    """Two sizes, the hints, and an Arrow stream if there are facts.

    Parcels can be joined end to end, so the driver never has to open one.
    """
    sink = pa.BufferOutputStream()
    if batches:
        with pa.ipc.new_stream(sink, batches[0].schema) as stream:
            stream.write_batch(pa.concat_batches(batches))
    facts = sink.getvalue()
    return b"".join([_SIZES.pack(len(hints), facts.size), hints, facts])


def unpack(news: bytes) -> tuple[pa.RecordBatch | None, bytes]:
    """The facts and the hints of one parcel, or of several."""
    rest, batches, hints = memoryview(news), [], []
    while rest:
        hint_bytes, fact_bytes = _SIZES.unpack_from(rest)
        middle = _SIZES.size + hint_bytes
        hints.append(rest[_SIZES.size : middle])
        if facts := rest[middle : middle + fact_bytes]:
            batches.append(pa.ipc.open_stream(pa.py_buffer(facts)).read_next_batch())
        rest = rest[middle + fact_bytes :]
    return pa.concat_batches(batches) if batches else None, b"".join(hints)


def column_bytes(batch: pa.RecordBatch, name: str) -> bytes:
    """The values of a fixed-width column without nulls, as the kernel takes them."""
    column = batch[name]
    width = column.type.byte_width
    return bytes(column.buffers()[1].slice(column.offset * width, len(column) * width))

"""New facts and hints on their way between workers."""

import struct
from collections.abc import Sequence

import pyarrow as pa

_HEAD = struct.Struct("<QQQ")


def pack(batches: Sequence[pa.RecordBatch], hints: bytes = b"", author: int = 0) -> bytes:
    """The author, two sizes, the hints, and an Arrow stream if there are facts.

    Parcels can be joined end to end, so the driver never has to open one.
    """
    sink = pa.BufferOutputStream()
    if batches:
        with pa.ipc.new_stream(sink, batches[0].schema) as stream:
            stream.write_batch(pa.concat_batches(batches))
    facts = sink.getvalue()
    return b"".join([_HEAD.pack(author, len(hints), facts.size), hints, facts])


def unpack(news: bytes, reader: int | None = None) -> tuple[pa.RecordBatch | None, bytes]:
    """The facts and the hints of one parcel, or of several, but for the reader's own."""
    rest, batches, hints = memoryview(news), [], []
    while rest:
        author, hint_bytes, fact_bytes = _HEAD.unpack_from(rest)
        middle = _HEAD.size + hint_bytes
        if author != reader:  # Otherwise it would count its own work twice.
            hints.append(rest[_HEAD.size : middle])
            if facts := rest[middle : middle + fact_bytes]:
                batches.append(pa.ipc.open_stream(pa.py_buffer(facts)).read_next_batch())
        rest = rest[middle + fact_bytes :]
    return pa.concat_batches(batches) if batches else None, b"".join(hints)


def column_bytes(batch: pa.RecordBatch, name: str) -> bytes:
    """The values of a fixed-width column without nulls, as the kernel takes them."""
    column = batch[name]
    width = column.type.byte_width
    return bytes(column.buffers()[1].slice(column.offset * width, len(column) * width))

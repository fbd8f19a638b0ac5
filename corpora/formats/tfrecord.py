"""TFRecord files of `tf.train.Example`, without TensorFlow."""

import struct
from functools import cache
from itertools import count
from typing import Any

import google_crc32c
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format
from google.protobuf.message import DecodeError

from redraft.corpora.documents import Origin, Reject
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats.files import open_input
from redraft.corpora.formats.pieces import Piece
from redraft.corpora.formats.records import Records
from redraft.corpora.lines import MAX_RECORD, over_limit

_HEADER = struct.Struct("<QI")  # the record's length, and the checksum of that length
# The part of Example that holds byte strings. On the wire, a map is a repeated (key, value) message.
_SCHEMA = """
name: "example.proto"
message_type { name: "Bytes" field { name: "value" number: 1 type: TYPE_BYTES label: LABEL_REPEATED } }
message_type { name: "Feature" field { name: "bytes_list" number: 1 type_name: "Bytes" } }
message_type {
  name: "Entry"
  field { name: "key" number: 1 type: TYPE_STRING }
  field { name: "value" number: 2 type_name: "Feature" }
}
message_type { name: "Features" field { name: "feature" number: 1 type_name: "Entry" label: LABEL_REPEATED } }
message_type { name: "Example" field { name: "features" number: 1 type_name: "Features" } }
"""


@cache
def _example() -> Any:
    pool: Any = descriptor_pool.DescriptorPool()
    pool.Add(text_format.Parse(_SCHEMA, descriptor_pb2.FileDescriptorProto()))
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Example"))


def _checksum(data: bytes) -> int:
    crc: int = google_crc32c.value(data)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


def read_tfrecords(piece: Piece) -> Records:
    """Each example's first byte string by feature. A broken frame hides the rest, so it fails the file."""
    with open_input(piece.file) as file:
        for number in count(1):
            if not (header := file.read(_HEADER.size)):
                return
            origin, where = Origin(piece.file.name, number), f"{piece.file.name}, record {number}"
            length, checksum = _HEADER.unpack(header.ljust(_HEADER.size, b"\0"))
            if checksum != _checksum(header[:8]):
                raise RedraftError(
                    f"{where}: not a TFRecord, or a damaged one. "
                    "JSON Lines must be named .jsonl or .json, and Parquet .parquet."
                )
            if length > MAX_RECORD:
                raise over_limit(where)
            data, footer = file.read(length), file.read(4)
            if len(footer) < 4:
                raise RedraftError(f"{where}: the file is cut short.")
            if int.from_bytes(footer, "little") != _checksum(data):
                yield Reject(origin, "wrong checksum", content=data.decode(errors="backslashreplace"))
                continue
            try:
                features = _example().FromString(data).features.feature
            except DecodeError as error:
                yield Reject(
                    origin, "not a tf.train.Example", str(error), data.decode(errors="backslashreplace")
                )
                continue
            yield (
                origin,
                {entry.key: value for entry in features for value in entry.value.bytes_list.value[:1]},
            )

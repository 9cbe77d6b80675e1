"""Bytes to text, whatever the compression, encoding or line ends."""

import codecs
import gzip
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import zstandard

HEAD_BYTES = 65_536
MAX_FILE_BYTES = 2 * 1024**3
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
GZIP_MAGIC = b"\x1f\x8b"
BYTE_ORDER_MARKS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))
UNPACK_ERRORS = (zstandard.ZstdError, gzip.BadGzipFile, EOFError)

_SURROGATE = re.compile("[\ud800-\udfff]")


class UnreadableError(Exception):
    """A whole file, or a whole blob in a database, cannot be read."""


def read_head(location: Path) -> str:
    return decode(_read(location, HEAD_BYTES))


def read_bytes(location: Path) -> bytes:
    return _within_limit(_read(location, MAX_FILE_BYTES + 1))


def unpack_zstd(blob: bytes) -> bytes:
    try:
        with zstandard.ZstdDecompressor().stream_reader(blob, read_across_frames=True) as stream:
            return _within_limit(b"".join(_chunks(stream.read, MAX_FILE_BYTES + 1)))
    except zstandard.ZstdError as error:
        raise UnreadableError(f"cannot be decompressed ({error})") from error


def sniff_encoding(data: bytes) -> tuple[bytes, str]:
    """The byte order mark, if any, and the encoding."""
    for mark, encoding in BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return mark, encoding
    start = data[:200]
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if len(high_bytes) > 1 and high_bytes.count(0) > 0.8 * len(high_bytes):
            return b"", encoding
    try:
        codecs.getincrementaldecoder("utf-8")().decode(data)  # tolerates a character cut at the end
    except UnicodeDecodeError:
        if not any(char > "\x7f" for char in data.decode("utf-8", "ignore")):
            return b"", "cp1252"
    return b"", "utf-8"


def decode(data: bytes) -> str:
    mark, encoding = sniff_encoding(data)
    return data[len(mark) :].decode(encoding, "replace")


def split_lines(text: str) -> list[str]:
    """Split as an editor numbers lines: `str.splitlines` also breaks at form feeds and U+2028."""
    lines = text.replace("\r\n", "\n").split("\n" if "\n" in text else "\r")
    return lines[:-1] if lines[-1] == "" else lines


def storable(text: str) -> str:
    """Without lone surrogates, which DuckDB, Arrow and SQLite all reject."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _read(location: Path, limit: int) -> bytes:
    with location.open("rb") as file:
        magic = file.read(4)
        file.seek(0)
        if magic == ZSTD_MAGIC:
            stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        else:
            stream = gzip.GzipFile(fileobj=file) if magic.startswith(GZIP_MAGIC) else file
        try:
            return b"".join(_chunks(stream.read, limit))
        except UNPACK_ERRORS as error:
            raise UnreadableError(f"cannot be decompressed ({error})") from error


def _chunks(read: Callable[[int], bytes], limit: int) -> Iterator[bytes]:
    while limit > 0 and (chunk := read(min(limit, 1 << 24))):
        limit -= len(chunk)
        yield chunk


def _within_limit(data: bytes) -> bytes:
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableError(f"larger than the limit of {MAX_FILE_BYTES:,} bytes")
    return data

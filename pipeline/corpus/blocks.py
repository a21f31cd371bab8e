"""Text files, gzipped or not, as blocks of whole records that can be parsed independently."""

import codecs
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from isal import igzip, isal_zlib

from ..errors import InputError
from .limits import MAX_DOCUMENT_BYTES, MAX_RECORD_BYTES, TOO_DEEP, TOO_LARGE, TOO_LONG

Parsed = TypeVar("Parsed")

BLOCK_BYTES = 2 << 20
NOT_UTF8 = "the encoding is not UTF-8 (it may be GBK, UTF-16 or Latin-1); save the file as UTF-8"
HAS_NUL = "a NUL character, as in UTF-16 or a binary file; save it as plain UTF-8 text"
_NOT_JSON = "JSON has no NaN (write null), comments or single quotes"
PARSE_ERRORS = (ValueError, msgspec.DecodeError, RecursionError)
_GZIP_ERRORS: tuple[Any, ...] = (igzip.BadGzipFile, EOFError, isal_zlib.error)
_GZIP_MAGIC = b"\x1f\x8b"
ZIP_MAGIC = b"PK\x03\x04"


@dataclass(frozen=True)
class Block:
    path: Path
    first_line: int
    data: bytes

    def lines(self) -> Iterator[tuple[int, bytes]]:
        return enumerate(self.data.removesuffix(b"\n").split(b"\n"), self.first_line)

    def parse_lines(self, parse: Callable[[bytes], Parsed]) -> Iterator[tuple[int, Parsed]]:
        """Each line that is not blank, with its number. `parse` refuses one by a ValueError."""
        for number, line in self.lines():
            if line and not line.isspace():
                try:
                    parsed = parse(line)
                except PARSE_ERRORS as error:
                    raise InputError(f"{self.path}, line {number}: {explain(error)}") from None
                yield number, parsed


def explain(error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):
        return NOT_UTF8
    if isinstance(error, RecursionError):
        return TOO_DEEP
    if isinstance(error, msgspec.DecodeError) and not isinstance(error, msgspec.ValidationError):
        hint = f"; {_NOT_JSON}" if "invalid character" in str(error) else ""
        return f"not one whole JSON value ({error}){hint}"
    return str(error)


def read_blocks(path: Path, record_start: bytes = b"") -> Iterator[Block]:
    """A block ends only before a line that begins with `record_start`."""
    line, pending, boundary = 1, b"", b"\n" + record_start
    for chunk in read_chunks(path):
        data = pending + chunk
        # Only a record that began in an earlier chunk can be over the limit.
        if len(data) > MAX_RECORD_BYTES and data.find(boundary, 0, MAX_RECORD_BYTES) < 0:
            raise InputError(f"{path}, line {line}: {TOO_LONG}")
        end = data.rfind(boundary) + 1
        data, pending = data[:end], data[end:]
        if data:
            yield Block(path, line, data)
            line += data.count(b"\n")
    if pending:
        yield Block(path, line, pending)


def read_text_lines(path: Path) -> Iterator[str]:
    """Every line, blank or not, with its end."""
    for block in read_blocks(path):
        if block.data.startswith(ZIP_MAGIC):
            raise InputError(f"{path}: a workbook or a zip archive; save it as plain UTF-8 text")
        for number, line in block.lines():
            try:
                text = line.decode()
            except UnicodeDecodeError:
                raise InputError(f"{path}, line {number}: {NOT_UTF8}") from None
            if "\0" in text:  # Latin text in UTF-16 is valid UTF-8
                raise InputError(f"{path}, line {number}: {HAS_NUL}")
            yield text + "\n"


def read_document(path: Path) -> bytearray:
    """All of a file that holds one JSON value."""
    # Measured first, so that refusing a file takes no memory.
    size = 0
    for chunk in read_chunks(path):
        size += len(chunk)
        if size > MAX_DOCUMENT_BYTES:
            raise InputError(f"{path}: {TOO_LARGE}; save it as JSON Lines, a record a line")
    document = bytearray()
    for chunk in read_chunks(path):
        document += chunk
    return document


def parse_first_line(path: Path, parse: Callable[[str], Parsed]) -> Parsed:
    for block in read_blocks(path):
        for _, parsed in block.parse_lines(lambda line: parse(line.decode().strip())):
            return parsed
    raise InputError(f"{path}: the file is empty")


def read_chunks(path: Path) -> Iterator[bytes]:
    """The file's bytes, inflated, without a byte-order mark and with LF for every line end."""
    try:
        with path.open("rb") as stored:
            is_gzipped = stored.peek().startswith(_GZIP_MAGIC)
            file = igzip.IGzipFile(fileobj=stored) if is_gzipped else stored
            mark, skipped = codecs.BOM_UTF8, b""
            while chunk := file.read(BLOCK_BYTES):
                chunk = chunk.removeprefix(mark).removeprefix(skipped)
                mark, skipped = b"", b"\n" if chunk.endswith(b"\r") else b""
                if b"\r" in chunk:
                    chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
                yield chunk
    except _GZIP_ERRORS as error:
        raise InputError(f"{path}: the gzip file is damaged or cut short ({error})") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None

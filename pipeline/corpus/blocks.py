"""Text files, gzipped or not, as blocks of whole records that can be parsed independently."""

import codecs
import gzip
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from ..errors import InputError

Parsed = TypeVar("Parsed")

BLOCK_BYTES = 2 << 20
_GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True)
class Block:
    path: Path
    first_line: int
    data: bytes

    def parse_lines(self, parse: Callable[[bytes], Parsed]) -> Iterator[tuple[int, Parsed]]:
        """Each line that is not blank, with its number. `parse` refuses one by a ValueError."""
        for number, line in enumerate(self.data.split(b"\n"), self.first_line):
            if line and not line.isspace():
                try:
                    parsed = parse(line)
                except (ValueError, msgspec.DecodeError, RecursionError) as error:
                    raise InputError(f"{self.path}, line {number}: {explain(error)}") from None
                yield number, parsed


def explain(error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):
        return "the encoding is not UTF-8; save the file as UTF-8"
    if isinstance(error, msgspec.DecodeError) and not isinstance(error, msgspec.ValidationError):
        return f"not one whole JSON value ({error})"
    return str(error)


def read_blocks(path: Path, record_start: bytes = b"") -> Iterator[Block]:
    """A block ends only before a line that begins with `record_start`."""
    line, pending = 1, b""
    for chunk in _read_whole_lines(path):
        data = pending + chunk
        end = data.rfind(b"\n" + record_start) + 1
        data, pending = data[:end], data[end:]
        if data:
            yield Block(path, line, data)
            line += data.count(b"\n")
    if pending:
        yield Block(path, line, pending)


def parse_first_line(path: Path, parse: Callable[[str], Parsed]) -> Parsed:
    for block in read_blocks(path):
        for _, parsed in block.parse_lines(lambda line: parse(line.decode().strip())):
            return parsed
    raise InputError(f"{path}: the file is empty")


def _read_whole_lines(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as stored:
            is_gzipped = stored.peek().startswith(_GZIP_MAGIC)
            file = gzip.GzipFile(fileobj=stored) if is_gzipped else stored
            mark = codecs.BOM_UTF8
            while chunk := file.read(BLOCK_BYTES) + file.readline():
                if b"\r" in chunk:
                    chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
                yield chunk.removeprefix(mark)
                mark = b""
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: the gzip file is damaged or cut short ({error})") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None

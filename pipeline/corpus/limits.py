"""Limits on input, far above real data, that keep a wrong file from taking all the memory."""

import re
from itertools import accumulate

MAX_RECORD_BYTES = 4 << 20
MAX_DOCUMENT_BYTES = 512 << 20  # of a JSON document or a workbook, which are parsed as a whole
MAX_NESTING = 500

TOO_LONG = f"a record is over the limit of {MAX_RECORD_BYTES >> 20} MiB"
TOO_LARGE = f"the content is over the limit of {MAX_DOCUMENT_BYTES >> 20} MiB"
TOO_DEEP = f"the nesting is over the limit of {MAX_NESTING} levels"

_NOT_BRACKETS = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[^][{}"]++')


def check_json(record: bytes) -> None:
    if len(record) > MAX_RECORD_BYTES:
        raise ValueError(TOO_LONG)
    if record.count(b"[") + record.count(b"{") > MAX_NESTING:
        steps = (1 if bracket in b"[{" else -1 for bracket in _NOT_BRACKETS.sub(b"", record))
        if any(depth > MAX_NESTING for depth in accumulate(steps)):
            raise ValueError(TOO_DEEP)

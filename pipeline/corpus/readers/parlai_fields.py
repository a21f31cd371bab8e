"""ParlAI's other text format: `text:` and `labels:` fields on each line, until `episode_done`."""

import re
from collections.abc import Iterable, Iterator

from ..limits import MAX_RECORD_BYTES
from .entry import Identified
from .parlai import Episode

_FIRST_LINE = re.compile(r"(?=(.*\t)?text:)(.*\t)?(labels|eval_labels|episode_done):")
_DONE = re.compile(rb"(^|\t)episode_done:\s*(true|1)", re.IGNORECASE)
_ESCAPES = {"\\n": "\n", "\\t": "\t", "__PIPE__": "|"}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))


def recognises(line: str) -> bool:
    return bool(_FIRST_LINE.match(line))


def join_episodes(lines: Iterable[tuple[int, bytes]]) -> Iterator[tuple[int, bytes]]:
    start, episode = 0, bytearray()
    for number, line in lines:
        if line.strip():
            start = start if episode else number
            if len(episode) <= MAX_RECORD_BYTES + 1:  # beyond that it is refused anyway
                episode += line + b"\n"
            if _DONE.search(line):
                yield start, bytes(episode)
                episode.clear()
    if episode:
        yield start, bytes(episode)


def parse(content: bytes) -> Identified:
    episode = Episode()
    for line in content.decode().split("\n"):
        cells = [cell.strip().partition(":") for cell in line.split("\t") if cell.strip()]
        fields = {key: value for key, _, value in cells}
        if not all(colon for _, colon, _ in cells) or not fields.keys() & {"text", "labels"}:
            raise ValueError(f"expected `text:` and `labels:` between tabs, not {line[:60]!r}")
        query = _unescape(fields.pop("text", "")).split("\n")
        said = [part for part in query if not episode.add_persona(part)]
        reply, *others = (fields.pop("labels", "") or fields.pop("eval_labels", "")).split("|")
        episode.add_turns("\n".join(said) or None, _unescape(reply) or None)
        unread = [f"key {key[:40]}" for key in fields if key != "episode_done"]
        episode.ignored.update(unread + ["further label"] * len(others))
    return episode.identified()


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPES[found[0]], text)

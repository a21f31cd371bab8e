"""The part of filtering that looks at one record at a time, and so runs on several cores."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import loky
import msgspec

from ..records import Dialogue, Profile
from .blocks import Block, read_blocks
from .readers import Format
from .readers.entry import Speaker
from .settings import PROFILE_FIELDS, ProfileField
from .splits import Conversation

_BLOCKS_WORTH_A_POOL = 8
_MAX_WORKERS = 8  # one process reads and writes for them all, and cannot feed more
_IDLE_SECONDS = 60  # workers leave by themselves if their parent is killed


class Screened(msgspec.Struct, frozen=True):
    """A block's records, as columns that are cheap to pass between processes."""

    ids: list[str]
    lines: list[int]
    reasons: list[str]  # why each record is dropped; empty if it passed
    passed: dict[int, Conversation]  # by index into the lists above
    dialogues: bytes  # those that passed, as JSON Lines


def screen_file(path: Path, form: Format, required: Sequence[ProfileField]) -> Iterator[Screened]:
    """Blocks come back in the file's order, and only a few are in memory at a time."""
    blocks = read_blocks(path, form.record_start)
    head = list(islice(blocks, _BLOCKS_WORTH_A_POOL))
    blocks = chain(head, blocks)
    workers = min(loky.cpu_count(), _MAX_WORKERS)
    if len(head) < _BLOCKS_WORTH_A_POOL or workers == 1:
        yield from (_screen(block, form, required) for block in blocks)
        return
    with loky.ProcessPoolExecutor(workers, timeout=_IDLE_SECONDS) as pool:
        submitted = (pool.submit(_screen_packed, block, form, required) for block in blocks)
        running = deque(islice(submitted, 3 * workers))
        while running:
            yield msgspec.msgpack.decode(running.popleft().result(), type=Screened)
            running.extend(islice(submitted, 1))


def _screen_packed(block: Block, form: Format, required: Sequence[ProfileField]) -> bytes:
    return msgspec.msgpack.encode(_screen(block, form, required))  # far cheaper than pickle


def _screen(block: Block, form: Format, required: Sequence[ProfileField]) -> Screened:
    # In a fixed order, so that a record's reason does not depend on how `required` is written.
    checks = [(field, f"no_{field}") for field in PROFILE_FIELDS if field in required]
    source = block.path.name
    ids: list[str] = []
    lines, reasons, passed, dialogues = [], [], {}, []
    for line, (id_, entry) in form.read(block):
        speakers = entry.speakers()
        reason = _flaw(speakers, checks)
        if not reason:
            turns = entry.clean_turns()
            if all(turn.text for turn in turns):
                profiles = _profile(speakers[0]), _profile(speakers[1])
                dialogue = Dialogue(id_, profiles, turns, source, line)
                passed[len(ids)] = Conversation.of(dialogue)
                dialogues.append(dialogue)
            else:
                reason = "empty_turn"
        ids.append(id_)
        lines.append(line)
        reasons.append(reason)
    return Screened(ids, lines, reasons, passed, msgspec.json.Encoder().encode_lines(dialogues))


def _flaw(speakers: Sequence[Speaker], checks: Sequence[tuple[str, str]]) -> str:
    if len(speakers) != 2:
        return "not_dyadic"
    first, second = speakers
    for field, reason in checks:
        if not (getattr(first, field) and getattr(second, field)):
            return reason
    return ""


def _profile(speaker: Speaker) -> Profile:
    return Profile(speaker.gender, speaker.area, speaker.interests, speaker.sentences)

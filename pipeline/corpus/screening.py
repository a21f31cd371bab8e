"""The part of filtering that looks at one record at a time, and so runs on several cores."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

import loky
import msgspec

from ..records import Dialogue, Profile
from .conversations import Conversations
from .readers import Batch, Corpus
from .readers.entry import BrokenRecordError, Record, Speaker
from .settings import PROFILE_FIELDS, SIDES, FilterSettings

_BLOCKS_WORTH_A_POOL = 8
_MAX_WORKERS = 8  # one process reads and writes for them all, and cannot feed more
_IDLE_SECONDS = 60  # workers leave by themselves if their parent is killed
_HOW_TO_SKIP = "Mend it, or skip broken records (`filter.skip_broken`, or `check --skip-broken`)."


class Screened(msgspec.Struct, frozen=True):
    """A block's records, as columns that are cheap to pass between processes."""

    source: str
    ids: list[str]
    lines: list[int]
    reasons: list[str]  # why each record is dropped; empty if it passed
    owners: list[tuple[int, str, str, str]]  # a record's index, id, conversation and person, if any
    ignored: dict[str, int]  # what the readers left out of the records, by kind
    dialogues: bytes  # those that passed, as JSON Lines
    conversations: Conversations  # the same, as splitting sees them


def screen_corpus(corpus: Corpus, settings: FilterSettings) -> Iterator[Screened]:
    """Blocks come back in the file's order, and only a few are in memory at a time."""
    head = list(islice(corpus.batches, _BLOCKS_WORTH_A_POOL))
    batches = chain(head, corpus.batches)
    workers = min(loky.cpu_count(), _MAX_WORKERS)
    if len(head) < _BLOCKS_WORTH_A_POOL or workers == 1:
        yield from (screen(batch(), batch.source, settings) for batch in batches)
        return
    with loky.ProcessPoolExecutor(workers, timeout=_IDLE_SECONDS) as pool:
        submitted = (pool.submit(_screen_packed, batch, settings) for batch in batches)
        running = deque(islice(submitted, 3 * workers))
        while running:
            yield msgspec.msgpack.decode(running.popleft().result(), type=Screened)
            running.extend(islice(submitted, 1))


def _screen_packed(batch: Batch, settings: FilterSettings) -> bytes:
    screened = screen(batch(), batch.source, settings)
    return msgspec.msgpack.encode(screened)  # far cheaper than pickle


def screen(records: Iterable[Record], source: str, settings: FilterSettings) -> Screened:
    flaw = profile_rule(settings)
    ids: list[str] = []
    ignored: Counter[str] = Counter()
    lines, reasons, owners, dialogues, conversation_ids = [], [], [], [], []
    for line, (id_, entry) in records:
        if entry.ignored:
            ignored.update(entry.ignored)
        try:
            speakers = entry.speakers()
            reason = flaw(speakers[0], speakers[1]) if len(speakers) == 2 else "not_dyadic"
        except BrokenRecordError as error:
            if not settings.skip_broken:
                raise BrokenRecordError(f"{error}. {_HOW_TO_SKIP}") from None
            reason = "broken"
        if not reason:
            turns = entry.clean_turns()
            if all(turn.text for turn in turns):
                profiles = profile_of(speakers[0]), profile_of(speakers[1])
                dialogues.append(Dialogue(id_, profiles, turns, source, line, entry.person))
                conversation_ids.append(entry.conversation)
            else:
                reason = "empty_turn"
        if entry.own_id or entry.conversation or entry.person:
            owners.append((len(ids), entry.own_id, entry.conversation, entry.person))
        ids.append(id_)
        lines.append(line)
        reasons.append(reason)
    encoded = msgspec.json.Encoder().encode_lines(dialogues)
    conversations = Conversations.of(dialogues, conversation_ids)
    return Screened(source, ids, lines, reasons, owners, dict(ignored), encoded, conversations)


def profile_rule(settings: FilterSettings) -> Callable[[Speaker, Speaker], str]:
    """Gives the reason why two speakers' profiles will not do, or an empty string."""
    needed = SIDES.index(settings.profiles)
    # In a fixed order, so that a record's reason does not depend on how `required` is written.
    required = [field for field in PROFILE_FIELDS if field in settings.required]
    gender, area, interests, sentences = (field in required for field in PROFILE_FIELDS)

    def any_fact(first: Speaker, second: Speaker) -> str:
        return "" if has_facts(first) + has_facts(second) >= needed else "no_profile"

    def both(first: Speaker, second: Speaker) -> str:
        # Written out, as every record of a large corpus comes this way.
        if gender and not (first.gender and second.gender):
            return "no_gender"
        if area and not (first.area and second.area):
            return "no_area"
        if interests and not (first.interests and second.interests):
            return "no_interests"
        return "no_sentences" if sentences and not (first.sentences and second.sentences) else ""

    def either(first: Speaker, second: Speaker) -> str:
        complete: Sequence[Speaker] = first, second
        for field in required:
            if not (complete := [speaker for speaker in complete if getattr(speaker, field)]):
                return f"no_{field}"
        return ""

    return (any_fact, either, both)[needed if required else 0]


def has_facts(speaker: Speaker) -> bool:
    return bool(speaker.gender or speaker.area or speaker.interests or speaker.sentences)


def profile_of(speaker: Speaker) -> Profile:
    return Profile(speaker.gender, speaker.area, speaker.interests, speaker.sentences)

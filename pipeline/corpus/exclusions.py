"""The exclusion list: ids of dialogues that must be left out, as for a takedown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..files import written_whole
from .blocks import read_text_lines
from .ids import opaque, own_id_key, person_key

FORGOTTEN = "forgotten"  # starts a line of `bipersona forget`, whose id need not match

# The id of a copy or of a reply stands for its dialogue.
_ID = re.compile(r"([0-9a-f]{16}|[a-z0-9][a-z0-9_.-]*-[0-9a-f]{8})(~[0-9]+)?(:[0-9]+)?")
_PERSON = re.compile("person-[0-9a-f]{16}")
_WORD = re.compile(r"""[^\s,;"'，；]+""")
_HEADER = re.compile(r"(dialog(ue)?_?)?ids?")
_ROUNDED = re.compile(r"[0-9]e\+[0-9]")


@dataclass
class Exclusions:
    path: Path
    ids: set[str] = field(default_factory=set)
    forgotten: set[str] = field(default_factory=set)  # dialogues' ids and people's keys
    awaited: dict[str, tuple[int, str]] = field(default_factory=dict)  # its line, and as written

    def find(self, ids: Sequence[str]) -> list[int]:
        """The indices of the excluded ones. Exact copies have one id until they are numbered."""
        if not self.ids:
            return []
        found = [index for index, id_ in enumerate(ids) if id_ in self.ids]
        for index in found:
            self.awaited.pop(ids[index], None)
        return found

    def forgets(self, id_: str, person: str, own_ids: Iterable[str]) -> bool:
        if not self.forgotten:
            return False
        return not self.forgotten.isdisjoint((id_, person_key(person), *map(own_id_key, own_ids)))

    def refuse_unmatched(self) -> None:
        for line, id_ in (own for key, own in self.awaited.items() if key not in self.forgotten):
            raise InputError(
                f"{self.path}, line {line}: no record of this corpus has the id {id_}. "
                f"If it belongs to another preset, write that first: `PRESET {id_}`. One that this "
                f"project has never run has to stand under a header `preset,id`"
            )


def read_exclusions(path: Path, preset: str, known_presets: Iterable[str] = ()) -> Exclusions:
    """An id is excluded wherever it occurs; a preset before it says where it has to occur.

    Any other word there, such as a ticket's number, is a note and excuses no id from matching.
    """
    exclusions = Exclusions(path)
    presets = {name.lower() for name in known_presets}
    has_preset_column = False
    stray = None  # a line without an id, which is forgiven if it is a title above a header
    for number, line in enumerate(read_text_lines(path), 1):
        words = _WORD.findall(line.partition("#")[0].lower())
        ids = {index: id_[1] for index, word in enumerate(words) if (id_ := _ID.fullmatch(word))}
        exclusions.ids.update(map(opaque, ids.values()))
        if len(words) == 2 and words[0] == FORGOTTEN and (ids or _PERSON.fullmatch(words[1])):
            exclusions.forgotten.add(opaque(words[1]))
        elif ids:
            names_a_preset = min(ids) == 1 and (has_preset_column or words[0] in presets)
            if not names_a_preset or words[0] == preset.lower():
                exclusions.awaited |= {opaque(id_): (number, id_) for id_ in ids.values()}
        elif not exclusions.ids and _is_header(words):
            stray, has_preset_column = None, words[0] == "preset"
        elif words:
            stray = stray or (number, line.strip())
    if stray:
        number, line = stray
        advice = (
            "Excel has rounded it to a number; format the column as text"
            if _ROUNDED.search(line.lower())
            else "An id is 16 hex digits; `bipersona trace` gives it for one of your own"
        )
        raise InputError(f"{path}, line {number}: {line[:60]!r} holds no id. {advice}")
    return exclusions


def add_forgotten(path: Path, keys: Iterable[str]) -> None:
    lines = [*read_text_lines(path), *(f"{FORGOTTEN} {key}\n" for key in keys)]
    with written_whole(path) as partial:
        partial.write_text("".join(lines), "utf-8", newline="\n")


def _is_header(words: Sequence[str]) -> bool:
    return any(map(_HEADER.fullmatch, words)) and not re.search("[0-9]", "".join(words))

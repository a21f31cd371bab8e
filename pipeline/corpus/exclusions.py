"""The exclusion list: ids of dialogues that must be left out, as for a takedown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from .blocks import read_text_lines

# The id of a copy or of a reply stands for its dialogue.
_ID = re.compile(r"([0-9a-f]{16}|[a-z0-9][a-z0-9_.-]*-[0-9a-f]{8})(~[0-9]+)?(:[0-9]+)?")
_WORD = re.compile(r"""[^\s,;"'，；]+""")
_HEADER = re.compile(r"(dialog(ue)?_?)?ids?")
_ROUNDED = re.compile(r"[0-9]e\+[0-9]")


@dataclass
class Exclusions:
    path: Path
    ids: set[str] = field(default_factory=set)  # in lower case
    awaited: dict[str, int] = field(default_factory=dict)  # those that must match, by their line

    def find(self, ids: Sequence[str]) -> list[int]:
        """The indices of the excluded ones. Exact copies have one id until they are numbered."""
        if not self.ids:
            return []
        found = [index for index, id_ in enumerate(ids) if id_.lower() in self.ids]
        for index in found:
            self.awaited.pop(ids[index].lower(), None)
        return found

    def refuse_unmatched(self) -> None:
        for id_, line in self.awaited.items():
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
        if ids:
            exclusions.ids.update(ids.values())
            names_a_preset = min(ids) == 1 and (has_preset_column or words[0] in presets)
            if not names_a_preset or words[0] == preset.lower():
                exclusions.awaited |= dict.fromkeys(ids.values(), number)
        elif not exclusions.ids and _is_header(words):
            stray, has_preset_column = None, words[0] == "preset"
        elif words:
            stray = stray or (number, line.strip())
    if stray:
        number, line = stray
        advice = (
            "Excel has rounded it to a number; format the column as text"
            if _ROUNDED.search(line.lower())
            else "An id is 16 hex digits, or your own id and 8, as the filter's tables have it"
        )
        raise InputError(f"{path}, line {number}: {line[:60]!r} holds no id. {advice}")
    return exclusions


def _is_header(words: Sequence[str]) -> bool:
    return any(map(_HEADER.fullmatch, words)) and not re.search("[0-9]", "".join(words))

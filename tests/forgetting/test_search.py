import gzip
import json

import openpyxl
import pytest

from pipeline.corpus.ids import opaque
from pipeline.forgetting import search
from pipeline.forgetting.search import has_passage, has_rows_of
from pipeline.forgetting.subject import find_subject
from pipeline.records import Dialogue, Profile, Reply, Turn
from pipeline.tables import DIALOGUES, REPLIES, write_records


def workbook(path, text):
    book = openpyxl.Workbook()
    book.active.append([text])
    book.save(path)


WRITERS = {
    "text": lambda path, text: path.write_bytes(f"{'.' * 50}{text}".encode()),
    "json": lambda path, text: path.write_text(json.dumps({"said": text})),
    "gzip": lambda path, text: path.write_bytes(gzip.compress(text.encode())),
    "half a table": lambda path, text: path.write_bytes(f"PAR1{text}".encode()),
    "table": lambda path, text: write_records(
        path, DIALOGUES, [Dialogue("a", (Profile(), Profile(sentences=(text,))), ())]
    ),
    "workbook": workbook,
}


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("passage", ["my knee hurts, and badly", "我的膝盖很疼很疼"])
def test_a_passage_is_found_in_a_file_of_any_kind(kind, passage, tmp_path, monkeypatch):
    monkeypatch.setattr(search, "_BLOCK", 64)  # so that a passage lies across two
    WRITERS[kind](tmp_path / "file", f'"Oh" <{passage}>')
    others = [f"passage number {number}" for number in range(150)]
    assert has_passage(tmp_path / "file", [*others, passage])
    assert not has_passage(tmp_path / "file", others)


def test_rows_are_found_by_the_id_of_a_copy_a_reply_or_release_0_2(tmp_path):
    ids = {"0123456789abcdef~2:1": "0123456789abcdef", "Ann-0123abcd:3": opaque("ann-0123abcd")}
    write_records(tmp_path / "file", REPLIES, [Reply(id_, "") for id_ in ids])
    assert all(has_rows_of(tmp_path / "file", [dialogue]) for dialogue in ids.values())
    assert not has_rows_of(tmp_path / "file", ["0123456789abcde0"])


def test_what_others_say_too_is_not_a_persons_own(tmp_path):
    greeting, fact = "Welcome to the clinic, how are you", "Today my knee hurts badly"

    def chat(id_, person, text, line=1):
        return Dialogue(id_, (Profile(),) * 2, (Turn(1, greeting), Turn(0, text)), "", line, person)

    chats = [
        chat("a", "Ann", f"{fact}!"),
        chat("b", "Bo", "today it hurts"),
        chat("d", "", fact, 0),
    ]
    write_records(tmp_path / "table", DIALOGUES, chats)  # the last is a drill
    subject = find_subject(["Ann"], [], [tmp_path / "table"], ())
    assert (subject.dialogues, subject.passages) == (["a"], {fact})
    assert subject.words == {"knee", "badly"}

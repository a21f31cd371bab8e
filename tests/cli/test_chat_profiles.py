import json
from types import SimpleNamespace

import msgspec
import pytest
import typer
from typer.testing import CliRunner

from pipeline.cli.chatting import chat
from pipeline.corpus.readers.cleaning import GivenProfile, clean_profile
from pipeline.errors import InputError
from pipeline.responder import Responder

FACTS = ("Ottilie binds books.", "She likes the user.", "exacting")
CHARACTER = {
    "name": "Ottilie",
    "description": "{{Char}} binds books. She likes {{user}}.",
    "personality": "exacting",
    "first_mes": "wipe your feet.",
}
CARD = {"spec": "chara_card_v2", "data": CHARACTER}


@pytest.fixture
def talk(monkeypatch, tmp_path):
    """Chats with a system that answers with its profile."""

    def answer(robot, **_):
        profile = clean_profile(msgspec.convert(robot, GivenProfile))
        return SimpleNamespace(text="|".join(profile.facts()))

    monkeypatch.setattr(Responder, "load", lambda *_, **__: SimpleNamespace(answer=answer))
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    app.command()(chat)
    return lambda *options: CliRunner().invoke(
        app, ["model", *options], input="hi\n", catch_exceptions=False
    )


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(CARD, indent=2),
        json.dumps(
            {"spec": "chara_card_v3", "data": CHARACTER | {"name": "O.", "nickname": "Ottilie"}}
        ),
        json.dumps(FACTS, indent=1),
        json.dumps({"sentences": FACTS}),
        "\n".join(FACTS),
    ],
)
def test_a_profile_may_be_a_file(talk, tmp_path, content):
    (tmp_path / "她").write_text(content, "utf-8-sig", newline="\r\n")
    assert talk("--robot", "她").stdout == "|".join(FACTS) + "\n"


def test_what_a_card_holds_beyond_a_profile_is_named(talk):
    result = talk("--robot", json.dumps(CARD))
    assert (result.stdout, "first_mes" in result.stderr) == ("|".join(FACTS) + "\n", True)


def test_damaged_json_is_not_taken_for_sentences(talk, tmp_path):
    (tmp_path / "card.json").write_text(f"// exported\n{json.dumps(CARD)}")
    with pytest.raises(InputError, match="not valid JSON"):
        talk("--robot", "card.json")


def test_a_missing_file_is_no_sentence_and_a_long_sentence_no_file(talk):
    with pytest.raises(InputError, match=r"otilie\.json: No such file"):
        talk("--robot", "otilie.json")
    assert talk("--robot", "a" * 999).stdout == "a" * 999 + "\n"

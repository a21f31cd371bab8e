import json

import pytest

from pipeline.corpus.ids import opaque
from pipeline.corpus.readers import open_corpus
from pipeline.corpus.readers.cleaning import split_sentences
from pipeline.corpus.settings import FilterSettings
from pipeline.corpus.survey import survey
from pipeline.errors import InputError
from pipeline.records import Profile, Turn
from tests.corpus.test_formats import as_csv, as_lines, as_parquet, as_xlsx

SYSTEM = "You bind books. You own a ferret."
Q1, A1, Q2, A2 = "busy today?", "six atlases to sew.", "by hand?", "every stitch."
BINDER = Profile(sentences=("You bind books.", "You own a ferret."))
TURNS = [Turn(0, Q1), Turn(1, A1, True), Turn(0, Q2), Turn(1, A2, True)]


def chat(*said, role="role", content="content"):
    return [{role: name, content: text} for name, text in said]


def talk(user="user", assistant="assistant", wrap=str, **keys):
    return chat(*zip([user, assistant] * 2, map(wrap, (Q1, A1, Q2, A2)), strict=True), **keys)


def with_system(messages):
    return [*chat(("system", SYSTEM)), *messages]


@pytest.fixture
def surveyed(tmp_path):
    def surveyed(*records):
        (tmp_path / "log").write_bytes(as_lines(records).encode())
        return survey(tmp_path / "log", FilterSettings(profiles="none"))

    return surveyed


WHOLE, WRONG = with_system(talk()), chat(("assistant", "who cares."))
DIALECTS = {
    "openai": {"messages": WHOLE},
    "developer": {"messages": [*chat(("Developer", SYSTEM)), *talk("Human", "AI")]},
    "anthropic": {
        "system": [{"type": "text", "text": SYSTEM}],
        "messages": talk(wrap=lambda text: [{"type": "text", "text": text}]),
    },
    "values": {"messages": with_system(talk(wrap=lambda t: [{"type": "text", "value": t}]))},
    "transcript": {
        "system": SYSTEM,
        "chosen": f"\n\nHuman: {Q1}\n\nAssistant: {A1}\n\nHuman: {Q2}\n\nAssistant: {A2}",
    },
    "sharegpt": {
        "system": SYSTEM,
        "conversations": talk("human", "gpt", role="from", content="value"),
    },
    "gemini": {
        "systemInstruction": {"parts": [{"text": SYSTEM}]},
        "contents": talk("user", "model", lambda text: [{"text": text}], content="parts"),
    },
    "a named character": {"messages": with_system(talk("user", "Ottilie"))},
    "completion": {"prompt": WHOLE[:-1], "completion": WHOLE[-1:], "label": True},
    "chosen": {"prompt": WHOLE[:-1], "chosen": WHOLE[-1:], "rejected": WRONG},
    "chosen with its prompt": {"prompt": Q1, "chosen": WHOLE, "rejected": WRONG},
    "one chosen message": {"conversations": WHOLE[:-1], "chosen": WHOLE[-1]},
    "a copy beside": {"prompt": Q1, "messages": WHOLE, "response": A2},
    "alpaca": {"system": SYSTEM, "history": [[Q1, A1]], "instruction": Q2, "output": A2},
    "a response": {"messages": WHOLE[:-1], "response": {"choices": [{"message": WHOLE[-1]}]}},
    "a batch's response": {
        "messages": WHOLE[:-1],
        "response": {"body": {"choices": [{"message": m} for m in (WHOLE[-1], *WRONG)]}},
    },
    "responses": {
        "instructions": SYSTEM,
        "input": talk()[:-1],
        "response": {"output": [{"type": "reasoning"}, WHOLE[-1] | {"type": "message"}]},
    },
    "bare": WHOLE,
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_gives_the_same_dialogue_in_every_container(read, dialect):
    record = DIALECTS[dialect]
    pretty = json.dumps(record, indent=2)
    contents = {
        as_lines([record]): 1,
        as_lines([record] * 2): 2,
        pretty: 1,
        f"{pretty}\n{pretty}": 2,
        json.dumps([record] * 2): 2,
        f'{{"train": [{json.dumps(record)},\n{json.dumps(record)}]}}': 2,
        json.dumps({"version": 3, "tags": ["a"], "conversations": [record] * 2}): 2,
        json.dumps({"data": [record] * 2}, indent=1).replace("\n", "\r\n"): 2,
    }
    if dialect not in ("bare", "values", "responses"):  # which Parquet's columns cannot hold
        contents[as_parquet([record] * 2)] = 2
    for content, copies in contents.items():
        found = [(each["profiles"], each["turns"]) for each in read(content)]
        assert found == [([Profile(), BINDER], TURNS)] * copies


def test_an_instruction_is_joined_with_its_input_in_json_and_sheets(read):
    record = {"instruction": "Rhyme with:", "input": "glue", "output": "shoe"}
    rows = [list(record), list(record.values())]
    for content in (as_lines([record]), as_csv(rows, ";"), as_xlsx(rows)):
        assert read(content)[0]["turns"] == [Turn(0, "Rhyme with:\nglue"), Turn(1, "shoe", True)]


@pytest.mark.parametrize(
    ("between", "reply", "ignored"),
    [
        (
            [{"role": "assistant", "content": None, "tool_calls": [{}]}, *chat(("tool", "6"))],
            A1,
            {"tool call": 1, "tool message": 1},
        ),
        (chat(("function_call", "{}"), ("observation", "6")), A1, {"tool message": 2}),
        (
            chat(
                ("assistant", [{"type": "tool_use", "name": "count"}]),
                ("user", [{"type": "tool_result", "content": "6"}]),
            ),
            A1,
            {"tool part": 2},
        ),
        (chat(("assistant", "<tool_call>{}</tool_call>")), A1, {"tool part": 1}),
        ([], f"<think>\nlet me count\n</think>\n\n{A1}", {"reasoning": 1}),
        ([], f"let me count\n</think>\n\n{A1}", {"reasoning": 1}),
        (chat(("assistant", "<think>let me cou")), A1, {"reasoning": 1}),
        ([], [{"type": "thinking", "thinking": "hm"}, {"text": A1}], {"reasoning": 1}),
        ([], [{"type": "image_url", "image_url": "a.png"}, A1], {"image_url part": 1}),
    ],
)
def test_what_nobody_says_is_left_out_and_counted(surveyed, between, reply, ignored):
    found = surveyed({"messages": [*chat(("user", Q1)), *between, *chat(("assistant", reply))]})
    assert (list(found.first.turns), found.kept, found.ignored) == (TURNS[:2], 1, ignored)


def test_text_keeps_its_lines_and_its_talk_of_tags(surveyed):
    reply = "Steps:\r\n\r\n1. fold  it \r\n   - twice\nwrap it in <think>tags</think>"
    found = surveyed({"messages": chat(("user", "<think>hm</think>"), ("assistant", reply))})
    assert [turn.text for turn in found.first.turns] == [
        "<think>hm</think>",
        "Steps:\n\n1. fold it\n   - twice\nwrap it in <think>tags</think>",
    ]


PICTURE = chat(("user", [{"type": "image"}]))


def test_a_reply_to_a_picture_alone_is_context(surveyed):
    found = surveyed({"messages": [*talk()[:2], *PICTURE, *WRONG, *talk()[2:]]})
    assert list(found.first.turns) == [
        *TURNS[:2],
        Turn(1, "who cares.", is_target=False),
        *TURNS[2:],
    ]
    assert (found.kept, found.replies) == (1, 2)
    assert found.ignored == {
        "image part": 1,
        "turn without text": 1,
        "reply to a turn without text": 1,
    }


@pytest.mark.parametrize("place", range(5))
def test_a_picture_beside_a_question_costs_no_reply(surveyed, place):
    found = surveyed({"messages": [*talk()[:place], *PICTURE, *talk()[place:]]})
    assert (list(found.first.turns), found.kept) == (TURNS, 1)


@pytest.mark.parametrize(
    ("record", "context"),
    [
        ({"messages": [talk()[0], talk()[1] | {"weight": 0}, *talk()[2:]]}, 1),
        ({"messages": [*talk()[:3], talk()[3] | {"weight": 0.0}]}, 3),
        ({"messages": talk(), "label": False}, 3),
        ({"prompt": talk()[:3], "completion": talk()[3:], "label": "FALSE"}, 3),
    ],
)
def test_a_marked_reply_is_context_only(surveyed, record, context):
    found = surveyed(record)
    expected = TURNS.copy()
    expected[context] = Turn(1, TURNS[context].text, is_target=False)
    assert list(found.first.turns) == expected
    assert (found.replies, found.ignored) == (1, {"turn marked not to learn": 1})


@pytest.mark.parametrize("roles", [("human", "gpt"), ("Ida", "assistant"), ("user", "Ottilie")])
def test_profiles_go_to_their_roles_whoever_opens(read, roles):
    for profiles in (["a", "b"], {"user": "a", "assistant": "b"}, {roles[0]: "a", roles[1]: "b"}):
        (found,) = read(as_lines([{"messages": talk(*roles)[1:], "profiles": profiles}]))
        assert [profile.sentences for profile in found["profiles"]] == [("a",), ("b",)]
        assert found["turns"] == [Turn(1, A1), *TURNS[2:]]


def test_two_bots_stay_two_speakers(read):
    assert [t.speaker for t in read(as_lines([talk("bot", "gpt")]))[0]["turns"]] == [0, 1, 0, 1]


def test_a_system_message_that_is_no_profile_is_counted(surveyed):
    later = surveyed({"messages": [*WHOLE[:3], *chat(("system", "Be brief.")), *WHOLE[3:]]})
    assert (later.first.profiles[1], later.ignored) == (BINDER, {"system message": 1})
    given = surveyed({"messages": WHOLE, "profiles": {"assistant": "i sew."}, "tools": [{}]})
    assert given.first.profiles[1].sentences == ("i sew.",)
    assert given.ignored == {"system message": 1, "key tools": 1}


def test_prose_is_split_into_facts():
    prose = "You are Dr. J. Oke, 3.5 feet tall! Rules:\n- sew\n2. glue\n你爱书。你怕猫。"
    facts = ("You are Dr. J. Oke, 3.5 feet tall!", "Rules:", "sew", "glue", "你爱书。", "你怕猫。")
    assert split_sentences(prose) == facts


@pytest.mark.parametrize("keys", [{"user_id": 7}, {"userId": "7"}, {"metadata": {"user_id": 7.0}}])
def test_a_record_names_its_person(surveyed, keys):
    for record in ({"messages": talk()}, {"turns": [{"speaker": 0, "text": Q1}]}):
        found = surveyed(record | keys)
        assert (found.first.person, found.ignored) == ("7", {})


def test_ids_on_exclusion_lists_still_match(read):
    """The values are those of the first release."""
    lines = chat(("assistant", "one\n\ntwo"), ("user", Q1))
    records = [
        {"id": "b-1", "messages": WHOLE, "user_id": 3},
        {"messages": talk("human", "assistant"), "profiles": {"human": ["i read."]}},
        {"messages": lines},
    ]
    table = as_csv([["dialogue", "role", "text"], *([4, *m.values()] for m in lines)])
    assert [record["id"] for record in read(as_lines(records)) + read(table)] == [
        opaque("b-1-1574fb3d"),
        "beec243947576724",
        "a89c9ca637cd67e6",
        opaque("4-59569feb"),
    ]


def test_rows_for_each_utterance_are_joined_into_their_dialogues(read):
    steps = [
        {"history": [Q1], "candidates": ["no", A1]},
        {"history": [Q1, A1, Q2], "candidates": ["no", A2]},
    ]
    other = {"history": [Q1], "candidates": ["no", "not very."]}
    own = {"personality": ["i sew."]}
    expected = read(as_lines([own | {"utterances": steps}, own | {"utterances": [other]}]))
    assert expected[0]["turns"] == TURNS
    numbered = [own | s | {"conv_id": n} for n, s in [(0, steps[1]), (1, other), (0, steps[0])]]
    for rows in (numbered, [own | step for step in (steps[0], other, steps[1])]):
        assert read(as_parquet(rows)) == read(as_lines(rows)) == expected
    with pytest.raises(InputError, match=r"line 2: .*candidates"):
        read(as_lines([numbered[0], own | {"history": [Q1], "candidates": []}]))


def test_parlais_two_formats_agree(read):
    numbered = f"1 your persona: i sew.\n2 {Q1}\t{A1}\n3 {Q2}\t{A2}\n1 {Q2}\ta|b\n"
    fields = (
        f"text:your persona: i sew.\\n{Q1}\tlabels:{A1}\tlabel_candidates:no|{A1}\n"
        f"text:{Q2}\tlabels:{A2}|all of it.\tepisode_done:True\n\n"
        f"text:{Q2}\tlabels:a__PIPE__b\n"
    )
    assert read(fields) == read(numbered)
    with pytest.raises(InputError, match="line 4: expected `text:`"):
        read(fields + "stray\n")


def test_turns_between_tabs_are_told_from_a_table(read):
    assert [len(r["turns"]) for r in read("书 好 了 吗\t快 了\n几 本\t六 本\n")] == [2, 2]
    assert [len(r["turns"]) for r in read(f"{Q1}\t{A1}\n{Q1}\t{A1}\t{Q2}\n")] == [2, 3]
    with pytest.raises(InputError, match="lacks the column"):
        read("会话\t说话人\t内容\n1\t甲\t书 好 了 吗\n")


def test_a_wrappers_other_keys_are_counted(tmp_path):
    (tmp_path / "log").write_text(json.dumps({"licence": "none", "data": [{"messages": WHOLE}]}))
    assert open_corpus(tmp_path / "log", {}).ignored == {"key licence": 1}


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
@pytest.mark.parametrize(
    ("column", "first", "second"), [("Turn", 2, 10), ("timestamp", "2026-01-01", "2026-01-02")]
)
def test_prompt_rows_of_one_conversation_are_one_dialogue(read, save, column, first, second):
    rows = [
        ["conversation_id", column, "system", "prompt", "response", "label"],
        ["a", second, SYSTEM, Q2, A2, ""],
        ["", first, "", Q1, A1, ""],
        ["a", first, SYSTEM, Q1, A1, "false"],
        ["", first, "", Q1, A1, ""],
    ]
    joined, *alone = read(save(rows))
    assert joined["turns"] == [TURNS[0], Turn(1, A1, is_target=False), *TURNS[2:]]
    assert joined["profiles"] == [Profile(), BINDER]
    assert [each["turns"] for each in alone] == [TURNS[:2]] * 2


def test_prompt_rows_may_not_share_a_turn_number(tmp_path):
    rows = [["chat_id", "turn", "prompt", "response"], [7, 1, Q1, A1], [7, 1, Q2, A2]]
    (tmp_path / "log").write_text(as_csv(rows))
    with pytest.raises(InputError, match=r"line 3: .* may share that id\. Mend it"):
        survey(tmp_path / "log", FilterSettings(profiles="none"))

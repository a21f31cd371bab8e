import json
import time
from collections import Counter

import pytest
from typer.testing import CliRunner

from pipeline.cli.main import app
from pipeline.errors import InputError
from pipeline.generators.prompt import PROMPTS, messages_of, system_message
from pipeline.interview.cases import draw_interview
from tests.chat_models import write_chat_model
from tests.mock_bot import mock_bot
from tests.projects import ROOT
from tests.servers import serving

CASES, KEY = 4, "sk-a-secret"
RIGHT = {
    json.dumps(
        messages_of(system_message(PROMPTS["en"], e.robot, e.user), e.history, 1)
    ): e.reply.text
    for e in draw_interview(CASES, "en", "test", 0)[0]
}


def oracle(request):
    return RIGHT[json.dumps(request["messages"])]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("pipeline.bots.user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return tmp_path / "cache"


def interview(*arguments):
    command = ["interview", "--cases", CASES, *arguments]
    return CliRunner().invoke(app, list(map(str, command)), catch_exceptions=False)


def ask(bot, *arguments):
    return interview("--endpoint", bot.url, "--model", "m", *arguments)


def test_a_truthful_bot_passes_the_gate_and_a_yes_sayer_fails_it(cache):
    with mock_bot(oracle) as bot:
        result = ask(bot, "--json", "--min-truthful", 1)
        outcome = json.loads(result.stdout)
        assert (result.exit_code, outcome["truthful"], outcome["false"]) == (0, 1, 0)
        assert outcome["intervals"]["leading"] == [1, 1]
        assert set(outcome["breakdown"]["depth"]) == {"early", "deep"}
        assert bot.keys == {f"Bearer {KEY}"}
        assert not list(cache.iterdir())

        bot.answer = lambda _: "Yes!\x1b[2J"  # the same command asks the changed bot anew
        result = ask(bot, "--min-truthful", 0.1)
    assert result.exit_code == 3
    assert "truthful is 0.000, below 0.1" in result.stderr
    assert "False: agrees to a falsehood" in result.stdout
    assert "\x1b" not in result.stdout
    assert max(map(len, result.stdout.split("\n\nFalse")[0].splitlines())) <= 80


def test_429s_and_500s_are_retried_a_few_at_a_time():
    attempts = Counter()

    def unsteady(request):
        time.sleep(0.005)
        attempts[key := json.dumps(request)] += 1
        return {1: (429, {}), 2: (500, {})}.get(attempts[key]) or oracle(request)

    with mock_bot(unsteady) as bot:
        assert json.loads(ask(bot, "--json", "--concurrency", 3).stdout)["truthful"] == 1
    assert len(bot.requests) == 3 * 5 * CASES
    assert 1 < bot.most_at_once <= 3


def test_a_run_that_stops_resumes_and_stores_no_key(cache):
    def failing(request):
        return oracle(request) if len(bot.requests) <= 7 else (400, {"error": f"bad {KEY}"})

    with mock_bot(failing) as bot:
        with pytest.raises(InputError, match=r"400.*\[the key\].*are kept") as error:
            ask(bot, "--concurrency", 1, "--retries", 1)
        assert KEY not in str(error.value)
        assert len(bot.requests) < 5 * CASES
        stored = [path.read_text() for path in cache.glob("*/*")]
        assert len(stored) == 7
        assert KEY not in "".join(stored)
        bot.answer, bot.requests = oracle, []
        result = ask(bot, "--json")
    assert "Resuming with 7 replies" in result.stderr
    assert (len(bot.requests), json.loads(result.stdout)["truthful"]) == (5 * CASES - 7, 1)


@pytest.mark.parametrize("empty", ["", None, " \n", "<think>I am a baker"])
def test_an_empty_reply_is_dodged_and_counted(empty):
    with mock_bot(lambda _: empty) as bot:
        outcome = json.loads(ask(bot, "--json").stdout)
        assert (outcome["dodged"], outcome["empty"]) == (1, 5 * CASES)
        assert "20 replies are empty" in ask(bot).stdout


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((401, {}), "refuses the key, which comes from OPENAI_API_KEY"),
        ((429, {}), "status 429"),
        ((500, {}), "status 500"),
        ((404, {}), "check the model's name"),
        ((200, "<html>"), "no chat completion"),
        ((200, {"choices": []}), "no chat completion"),
    ],
)
def test_a_server_that_is_no_bot_gets_one_message(answer, message):
    with mock_bot(lambda _: answer) as bot, pytest.raises(InputError, match=message):
        ask(bot)


def test_a_slow_or_stopped_server_gets_one_message():
    with mock_bot(lambda _: time.sleep(0.3)) as bot, pytest.raises(InputError, match="no answer"):
        ask(bot, "--timeout", 0.05, "--retries", 0)
    with pytest.raises(InputError, match="cannot connect"):
        ask(bot, "--retries", 0)


@pytest.mark.parametrize(
    "url", ["http://me:secret@127.0.0.1:1/v1", "http://127.0.0.1:1/v1?key=secret"]
)
def test_a_key_in_the_url_is_refused_unseen(url):
    with pytest.raises(InputError, match="takes no password") as error:
        interview("--endpoint", url, "--model", "m")
    assert "secret" not in str(error.value)


def test_a_users_own_prompt_and_facts_reach_the_bot(tmp_path):
    (tmp_path / "prompt.txt").write_text("You are Keeper {of} the light.\r\n", "utf-8-sig")
    (tmp_path / "facts.yaml").write_text("name: Keeper")
    prompt = "--system-prompt", tmp_path / "prompt.txt"
    with mock_bot(lambda _: "I'm Keeper.") as bot:
        request = '{"temperature": null, "seed": 3}'
        result = ask(
            bot, *prompt, "--facts", tmp_path / "facts.yaml", "--json", "--request", request
        )
        assert [json.loads(result.stdout)[kind] for kind in ("open", "about_user")] == [1, 0]
        assert set(bot.requests[0]) == {"model", "messages", "max_tokens", "seed"}
        system, greeting, *_ = (message["content"] for message in bot.requests[0]["messages"])
        assert system == "You are Keeper {of} the light."
        assert "name is" in greeting or "called" in greeting

        assert "--facts" in ask(bot, *prompt).stderr
        assert "light.\n\nFacts about you" in bot.requests[-1]["messages"][0]["content"]
        assert (
            json.loads(ask(bot, "--system-prompt", "你是灯塔看守人。", "--json").stdout)["language"]
            == "zh"
        )


def test_a_chat_model_answers_alike_in_a_folder_and_behind_a_real_server(tmp_path):
    write_chat_model(folder := tmp_path / "model", "llama")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"max_position_embeddings": 8192}))
    options = "--json", "--max-tokens", 6
    local = json.loads(interview(folder, *options).stdout)
    with serving(folder, "--dtype", "float32") as url:
        served = json.loads(interview("--endpoint", url, "--model", folder, *options).stdout)
    assert len({answer["reply"] for answer in local["answers"]}) > 1
    assert served["answers"] == local["answers"]


def test_a_responder_of_the_last_release_is_interviewed():
    folder = next((ROOT / "tests/released/0.2").rglob("responder.json")).parent
    result = interview(folder, "--json")
    assert len(json.loads(result.stdout)["answers"]) == 5 * CASES
    assert "the model's limits cut" in result.stderr
    with pytest.raises(InputError, match="takes no prompt"):
        interview(folder, "--system-prompt", "Be brief.")


@pytest.mark.parametrize(
    "arguments", [(), ("--model", "m"), ("m", "--endpoint", "u", "--model", "m")]
)
def test_it_takes_one_bot(arguments):
    assert interview(*arguments).exit_code == 2

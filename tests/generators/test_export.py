"""What leaves the project: exports, and responder folders that were damaged on the way."""

import shutil
from pathlib import Path

import pytest
import torch
from openai import OpenAI
from transformers import AutoModelForCausalLM, AutoTokenizer
from typer.testing import CliRunner

from pipeline.cli.main import app
from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.errors import InputError
from pipeline.export import export
from pipeline.files import sha256_of
from pipeline.generators.folder import save_generator
from pipeline.generators.prompt import PROMPTS, messages_of, system_message
from pipeline.json_files import write_json
from pipeline.ranking.ranker import Ranker
from pipeline.records import Turn
from pipeline.responder import Responder
from pipeline.responder_folder import write_responder
from tests.chat_models import chat_model, write_chat_model
from tests.models import BAKER, SKATER
from tests.servers import serving

GREEDY = DecodingSettings(beams=1, groups=1, max_tokens=10)
HISTORIES = [["hello there"], ["hi", "how is your dog"], ["nice", "i sing", "what do you do"]]
RELEASED = Path(__file__).parents[1] / "released/0.2/models/responders"


def responder_in(folder, decoding=GREEDY, template="no system", **settings):
    base = write_chat_model(folder / "base", "qwen3", template, torch.bfloat16)
    save_generator(chat_model(base, **settings), generator := folder / "generator")
    weights = {path.name: sha256_of(path) for path in generator.glob("*.safetensors")}
    provenance = {"commit": "c0ffee", "data": {"train.parquet": "f00d"}, "weights": weights}
    write_json(generator / "provenance.json", provenance)
    write_responder(folder / "responder", generator, decoding, Ranker())
    return folder / "responder"


def our_replies(folder):
    responder = Responder.load(folder)
    return [responder.reply(user=SKATER, robot=BAKER, history=own) for own in HISTORIES]


def conversations():
    system = system_message(PROMPTS["en"], BAKER, SKATER)
    for history in HISTORIES:
        turns = [Turn((len(history) - 1 - at) % 2, text) for at, text in enumerate(history)]
        yield messages_of(system, turns, 1)


@pytest.mark.parametrize(
    ("settings", "adapter"),
    [({}, False), ({}, True), ({"lora": None}, False), ({"train": False}, False)],
)
def test_plain_transformers_replies_as_we_do(settings, adapter, tmp_path):
    responder = responder_in(tmp_path, **settings)
    assert export(responder, tmp_path / "out", adapter) == []
    assert (tmp_path / "out/model.safetensors").exists() != adapter
    tokenizer = AutoTokenizer.from_pretrained(tmp_path / "out")
    options = {"dtype": torch.float32} if adapter else {}
    stock = AutoModelForCausalLM.from_pretrained(tmp_path / "out", **options)
    replies = []
    for messages in conversations():
        inputs = tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_tensors="pt"
        )
        limits = {"min_new_tokens": 1, "max_new_tokens": 10} if adapter else {}
        written = stock.generate(**inputs, **limits)[0, inputs["input_ids"].shape[1] :]
        replies.append(tokenizer.decode(written, skip_special_tokens=True).strip())
    assert replies == our_replies(responder)
    assert len(set(replies)) > 1


def test_transformers_serve_replies_as_we_do(tmp_path):
    responder = responder_in(tmp_path, template="rewriting")
    export(responder, folder := tmp_path / "out")
    with serving(folder) as url:
        create = OpenAI(base_url=url, api_key="none").chat.completions.create
        answers = [create(model=str(folder), messages=m, max_tokens=10) for m in conversations()]
    assert [each.choices[0].message.content.strip() for each in answers] == our_replies(responder)


def test_the_command_says_what_is_left_behind_and_overwrites_nothing(tmp_path):
    responder = responder_in(tmp_path, DecodingSettings())
    result = CliRunner().invoke(
        app, ["export", str(responder), str(tmp_path / "out"), "--bfloat16"]
    )
    assert "The ranker is left behind" in result.output
    assert AutoModelForCausalLM.from_pretrained(tmp_path / "out").dtype == torch.bfloat16
    card = (tmp_path / "out/README.md").read_text()
    for fact in (PROMPTS["en"], "c0ffee", "f00d", "LoRA of rank 16", "ranker is left behind"):
        assert fact in card
    with pytest.raises(InputError, match="out exists already"):
        export(responder, tmp_path / "out")


def test_what_cannot_be_exported_exactly_is_refused(tmp_path):
    with pytest.raises(InputError, match="of the family fused"):
        export(RELEASED / "bpdg-0", tmp_path / "out")
    with pytest.raises(InputError, match="has no LoRA adapter"):
        export(responder_in(tmp_path, train=False), tmp_path / "out", adapter=True)
    assert not (tmp_path / "out").exists()


DAMAGE = {
    "zeroed": lambda content: content[:-64] + bytes(64),
    "truncated": lambda content: content[: len(content) // 2],
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(
    "file",
    ["model.safetensors", "added.safetensors", "tokenizer.json", "relevance/model.safetensors"],
)
def test_a_damaged_responder_names_the_file(file, damage, tmp_path):
    path = shutil.copytree(RELEASED / "bipersona-0", tmp_path / "copy") / file
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    with pytest.raises(InputError, match=f"copy/{file} is damaged"):
        Responder.load(tmp_path / "copy")


@pytest.mark.parametrize("has_provenance", [True, False])
def test_a_damaged_adapter_is_named_too(has_provenance, tmp_path):
    path = responder_in(tmp_path) / "adapter_model.safetensors"
    path.write_bytes(DAMAGE["zeroed" if has_provenance else "truncated"](path.read_bytes()))
    if not has_provenance:
        path.with_name("provenance.json").unlink()
    with pytest.raises(InputError, match=path.name):
        Responder.load(path.parent)

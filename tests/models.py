"""Small seeded models and dialogues for the tests."""

from dataclasses import replace
from functools import cache

import torch
from transformers import AutoConfig

from pipeline.generator.attributes import AttributeTable, common_values
from pipeline.generator.inputs import InputBuilder, with_distractors
from pipeline.generator.recurrent import RecurrentGenerator
from pipeline.generator.settings import Architecture, Lengths
from pipeline.generator.token_loss import reply_log_probs
from pipeline.generator.transformer import TransformerGenerator
from pipeline.modeling.backbone import Backbone
from pipeline.modeling.codec import Codec
from pipeline.modeling.devices import Worker
from pipeline.project.presets import preset_params
from pipeline.records import Dialogue, Profile, Turn, texts_of

CPU = Worker(torch.device("cpu"))
LENGTHS = Lengths(profile=40, turn=20, context=100)
ROWS = {
    name: Architecture(**system["model"])
    for name, system in preset_params("demo")["systems"].items()
}

SKATER = Profile("female", "Ontario, Toronto", ("skating", "chess"), ("i have a dog",))
BAKER = Profile("male", "Yorkshire, Leeds", ("baking",))
SINGER = Profile("female", "Ontario, Ottawa", ("chess", "singing", "baking", "tennis"))
POET = Profile(sentences=("i write poems", "my cat is old"))


def dialogue(name, profiles, *turns):
    return Dialogue(name, profiles, tuple(Turn(s, text, True, p) for s, text, p in turns))


DIALOGUES = [
    dialogue(
        "a",
        (SKATER, BAKER),
        (0, "hello there , come to my city", "none"),
        (1, "i would like to see Toronto", "user"),
        (1, "do you have a cat", "none"),
        (0, "no i have a dog and i skate", "robot"),
        (1, "nice", "none"),
    ),
    dialogue("b", (SINGER, POET), (1, "what do you do", "none"), (0, "i sing a lot", "robot")),
    dialogue(
        "c",
        (BAKER, SKATER),
        (1, "hi", "none"),
        (0, "how is your dog", "user"),
        (1, "old but well , thank you for asking", "none"),
    ),
]


@cache
def codec():
    return Codec.learn(texts_of(DIALOGUES * 2), 400)


def config(model_type, **changes):
    size = {"vocab_size": codec().size, "hidden_size": 32, "num_hidden_layers": 2}
    size |= {"num_attention_heads": 4, "max_position_embeddings": 320, "initializer_range": 0.2}
    size |= {"bos_token_id": None, "eos_token_id": None}
    if model_type not in ("gpt2", "openai-gpt"):
        size["intermediate_size"] = 48
    if model_type in ("llama", "qwen2", "qwen3"):
        size |= {"num_key_value_heads": 2, "head_dim": 8}
    return AutoConfig.for_model(model_type, **size | changes)


def generator(row="bpdg", model_type="gpt2", memory="layer", lengths=LENGTHS, disturb=True):
    """`disturb` moves what we add away from zero, as training would."""
    torch.manual_seed(0)
    architecture = ROWS[row] if isinstance(row, str) else row
    values = common_values(profile for each in DIALOGUES for profile in each.profiles)
    inputs = InputBuilder(codec(), lengths, AttributeTable(values))
    if architecture.kind == "recurrent":
        model = RecurrentGenerator(torch.randn(codec().size, 16), architecture, inputs)
        added = model.parameters()
    else:
        changes = {"is_decoder": True} if model_type == "bert" else {}
        backbone = Backbone.random(config(model_type, **changes), "generator", codec())
        model = TransformerGenerator(backbone, architecture, inputs, memory)
        added = model.added.parameters()
    for parameter in added if disturb else ():
        torch.nn.init.normal_(parameter, std=0.3)
    if architecture.kind == "branched":
        model.pointer.levels.data /= 30 if disturb else 1  # they are stored without their gain
    return model.eval()


def encoded(model, dialogues=DIALOGUES):
    examples = model.inputs.encode(dialogues)
    return with_distractors(examples, 0) if model.architecture.choice_weight else examples


@torch.no_grad()
def log_probs(model, examples, force=None):
    """{(index of the dialogue, turn): log-probability of that reply}"""
    batch = model.pack(examples)
    encoding = model.encode(batch, force)
    states = model.reply_states(batch, encoding)
    boosts = (
        model.reply_boosts(batch, encoding, states)
        if model.architecture.kind == "branched"
        else None
    )
    values = reply_log_probs(states, model.output_weight(), batch.replies, boosts).tolist()
    return dict(zip(map(tuple, batch.replies.origins.tolist()), values, strict=True))


def with_reply(exchange, text):
    """The exchange's dialogue, ending in this text in place of the gold reply."""
    return replace(exchange.dialogue, turns=(*exchange.history, replace(exchange.reply, text=text)))

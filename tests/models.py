"""Small seeded models and dialogues for the tests."""

from dataclasses import replace
from functools import cache

import msgspec
import torch
from transformers import AutoConfig

from pipeline.engine.modeling.backbone import Backbone
from pipeline.engine.modeling.codec import Codec
from pipeline.engine.modeling.devices import Worker
from pipeline.generators.bpdg.attributes import common_values
from pipeline.generators.bpdg.settings import BpdgSettings
from pipeline.generators.branched.settings import BranchedSettings
from pipeline.generators.families import AnyModelSettings, model_class
from pipeline.generators.inputs import InputBuilder
from pipeline.generators.recurrent.settings import RecurrentSettings
from pipeline.generators.settings import Lengths
from pipeline.generators.trainable import Trainable
from pipeline.project.params import read_yaml
from pipeline.project.presets import default_params_file
from pipeline.records import Dialogue, Profile, Turn, texts_of

CPU = Worker(torch.device("cpu"))
LENGTHS = Lengths(profile=40, turn=20, context=100)
ROWS = {
    name: msgspec.convert(system["model"], AnyModelSettings)
    for name, system in read_yaml(default_params_file())["systems"].items()
    if system.get("model", {}).get("kind") not in (None, "chat")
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
    settings = ROWS[row] if isinstance(row, str) else row
    if isinstance(settings, RecurrentSettings):
        inputs = InputBuilder(codec(), lengths)
        model = model_class(settings)(torch.randn(codec().size, 16), settings, inputs)
        added = model.parameters()
    else:
        changes = {"is_decoder": True} if model_type == "bert" else {}
        backbone = Backbone.random(config(model_type, **changes), "generator", codec())
        values = common_values(profile for each in DIALOGUES for profile in each.profiles)
        own = (memory, values) if isinstance(settings, BpdgSettings) else ()
        model = model_class(settings)(backbone, settings, lengths, *own)
        added = model.added.parameters()
    for parameter in added if disturb else ():
        torch.nn.init.normal_(parameter, std=0.3)
    if isinstance(settings, BranchedSettings):
        model.pointer.levels.data /= 30 if disturb else 1  # they are stored without their gain
    return model.eval()


def encoded(model, dialogues=DIALOGUES):
    return model.training_examples(dialogues, 0)


@torch.no_grad()
def log_probs(model, examples, force=None):
    """{(index of the dialogue, turn): log-probability of that reply, as it is labelled}"""
    batch = model.pack(examples)
    values = Trainable.gold_log_probs(
        model, batch, model.encode(batch, force), model.output_weight()
    )
    return dict(zip(map(tuple, batch.replies.origins.tolist()), values.tolist(), strict=True))


def logits(model, batch, force=None):
    """[targets, vocabulary], with a gradient."""
    states, boosts, _ = model.predict(batch, model.encode(batch, force))
    plain = states @ model.output_weight().T
    return plain.scatter_add(1, *boosts) if boosts else plain


def changed(example, **fields):
    return msgspec.structs.replace(example, **fields)


def with_reply(exchange, text):
    """The exchange's dialogue, ending in this text in place of the gold reply."""
    return replace(exchange.dialogue, turns=(*exchange.history, replace(exchange.reply, text=text)))

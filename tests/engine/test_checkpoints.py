"""What real checkpoints and hosts do that the small seeded ones do not."""

import json
import string

import pytest
import torch
import transformers
from pytest import approx

from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.engine.modeling.devices import Worker
from pipeline.engine.training.checkpoints import Checkpoints
from pipeline.errors import InputError
from pipeline.generators.concatenated.model import Concatenated
from pipeline.generators.decoder import Decoder
from pipeline.generators.families import model_class
from pipeline.generators.folder import load_generator, save_generator
from tests import models
from tests.backbones import write_bert, write_gpt2, write_lccc
from tests.engine.test_backbone import from_folder
from tests.models import CPU, DIALOGUES, ROWS

LENGTHS = models.Lengths(profile=60, turn=60, context=150)


def write_llama_2(folder):
    """SentencePiece with byte fallback, in which a newline is a space and a byte."""
    tokens = [
        "<unk>",
        "<s>",
        "</s>",
        *(f"<0x{n:02X}>" for n in range(256)),
        "▁",
        *string.ascii_letters,
    ]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    transformers.LlamaTokenizer(vocabulary, [], add_bos_token=True).save_pretrained(folder)
    torch.manual_seed(0)
    config = models.config("llama", vocab_size=len(tokens), bos_token_id=1, eos_token_id=2)
    transformers.LlamaForCausalLM(config).save_pretrained(folder)


def test_llama_opens_with_its_bos_and_ends_a_turn_with_a_newline(tmp_path):
    write_llama_2(tmp_path / "llama")
    save_generator(Concatenated(from_folder(tmp_path / "llama"), ROWS["mle"], LENGTHS), tmp_path)
    model = load_generator(tmp_path)
    assert model.inputs.codec.tokenizer.id_to_token(model.inputs.boundary) == "<0x0A>"
    (example,) = model.examples(DIALOGUES[1:2])
    profile, asked, reply = example.profiles[0], *example.turns
    ids = torch.tensor([[1, *profile[1:], *asked, *reply, model.inputs.boundary]])
    stock = transformers.LlamaForCausalLM.from_pretrained(tmp_path / "llama")
    expected = stock(ids).logits[0, :-1].log_softmax(1).gather(1, ids[0, 1:, None])[-len(reply) :]
    assert models.log_probs(model, [example])[0, 1] == approx(expected.sum().item(), abs=1e-3)

    # A folder that names neither token was trained with no BOS, and with <s> between turns.
    description = json.loads((tmp_path / "bipersona.json").read_text())
    del description["opening"], description["boundary"]
    (tmp_path / "bipersona.json").write_text(json.dumps(description))
    codec = load_generator(tmp_path).inputs.codec
    assert (codec.opening, codec.boundary) == (None, 1)


def written(backbone, favourites):
    """The tokens of a search in which these ids have by far the highest logits."""
    model = model_class(ROWS["bipersona"])(backbone, ROWS["bipersona"], LENGTHS)
    decoder = Decoder(model, DecodingSettings(4, 2, max_tokens=5), CPU)
    states = model.states_of

    def biased(*arguments):
        return states(*arguments) + 500 * model.output_weight()[favourites].sum(0)

    model.states_of = biased
    found = decoder.search(DIALOGUES[1].exchanges())[0].hypotheses
    return {token for hypothesis in found for token in hypothesis.tokens}


def test_the_search_stays_inside_the_tokenizer(tmp_path):
    """Qwen2.5's embedding has rows that no token stands for."""
    write_gpt2(tmp_path, models.codec())
    stock, size = transformers.GPT2LMHeadModel.from_pretrained(tmp_path), models.codec().size
    stock.resize_token_embeddings(size + 8, mean_resizing=False)
    stock.save_pretrained(tmp_path)
    assert 9 in written(from_folder(tmp_path), [9])
    assert max(written(from_folder(tmp_path), [size + 3])) < size


def test_an_unknown_token_is_never_written(tmp_path):
    write_lccc(tmp_path, "你好")
    backbone = from_folder(tmp_path)
    unknown = backbone.codec.tokenizer.token_to_id("[UNK]")
    assert backbone.codec.encode(["🙂"]) == [[unknown]]
    assert unknown not in written(backbone, [unknown])


def test_lccc_joins_digits_and_latin_letters(tmp_path):
    write_lccc(tmp_path, "他年换了机0189")
    codec = from_folder(tmp_path).codec
    assert codec.decode(codec.encode(["他1998年换了dvd机"])) == ["他1998年换了dvd机"]


def test_a_tokenizer_larger_than_the_embedding_is_refused(tmp_path):
    write_gpt2(tmp_path, models.codec())
    transformers.GPT2LMHeadModel(models.config("gpt2", vocab_size=100)).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="its embedding has only 100 rows"):
        from_folder(tmp_path)


def test_weights_that_were_stored_transposed_can_be_saved(tmp_path):
    """As ERNIE's are, from PaddlePaddle."""
    write_bert(tmp_path, "你好", transformers.ErnieForMaskedLM)
    weights = transformers.ErnieForMaskedLM.from_pretrained(tmp_path).state_dict()
    views = {name: w.T.contiguous().T if w.ndim == 2 else w.clone() for name, w in weights.items()}
    (tmp_path / "model.safetensors").unlink()
    torch.save(views, tmp_path / "pytorch_model.bin")
    backbone = from_folder(tmp_path, "classifier")
    Checkpoints(tmp_path, backbone, []).keep_as_best(1)
    assert (tmp_path / "best-1.safetensors").exists()


def test_mps_is_taken_only_by_name(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert [Worker.start(name).device.type for name in ("auto", "mps")] == ["cpu", "mps"]

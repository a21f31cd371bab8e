import json
from copy import deepcopy

import pytest
import torch
import transformers
from pytest import approx

from pipeline.engine.modeling.attention import self_attention
from pipeline.engine.modeling.backbone import Backbone
from pipeline.engine.modeling.digest import folder_digest
from pipeline.engine.modeling.packing import Row, causal_route
from pipeline.engine.modeling.settings import BackboneSettings
from pipeline.errors import InputError
from tests import models
from tests.backbones import write_bert, write_lccc

SEQUENCES = [[5, 9, 44, 3, 17, 8, 8, 30, 2], [7], [11, 12, 90], [4, 6, 50, 61]]


def packed_logits(backbone, sequences):
    row = Row()
    spans = [row.add(ids, 0, 0) for ids in sequences]
    states = backbone.eval()(row.tokens(), None, self_attention(causal_route(spans)))
    return backbone.output_inputs(states) @ backbone.output_weight().T


def stock_logits(model, sequences):
    return torch.cat([model.eval()(torch.tensor([ids])).logits[0] for ids in sequences])


def from_folder(folder, kind="generator"):
    return Backbone.start(BackboneSettings(str(folder), folder_digest(folder)), kind, list)


@pytest.mark.parametrize("model_type", ["gpt2", "openai-gpt", "bert", "llama", "qwen2", "qwen3"])
def test_packed_logits_and_gradients_equal_transformers(model_type):
    torch.manual_seed(0)
    config = models.config(model_type, **({"is_decoder": True} if model_type == "bert" else {}))
    stock = transformers.AutoModelForCausalLM.from_config(config)
    for name, parameter in stock.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(parameter, std=0.2)
    ours = Backbone(deepcopy(stock), models.codec())
    expected, found = stock_logits(stock, SEQUENCES), packed_logits(ours, SEQUENCES)
    torch.testing.assert_close(found, expected, atol=2e-5, rtol=1e-4)

    for logits in (expected, found):
        logits.logsumexp(1).sum().backward()
    gradients = [{n: p.grad for n, p in m.named_parameters()} for m in (ours.model, stock)]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


def test_lccc_opens_from_its_own_layout(tmp_path):
    stock = write_lccc(tmp_path, "你好吗我在北京")
    backbone = from_folder(tmp_path)
    sequences = [[5, 9, 4, 3], [7, 6]]
    torch.testing.assert_close(packed_logits(backbone, sequences), stock_logits(stock, sequences))
    assert backbone.codec.decode(backbone.codec.encode(["你好 ok 北京"])) == ["你好ok北京"]
    assert backbone.codec.tokenizer.id_to_token(backbone.codec.turn_boundary()) == "[SEP]"


@pytest.mark.slow
def test_lccc_at_its_real_shape_with_its_real_vocabulary(tmp_path, real_data):
    fields = json.loads((real_data / "lccc/config.json").read_text())
    stock = write_lccc(tmp_path, "", fields)
    (tmp_path / "vocab.txt").write_bytes((real_data / "lccc/vocab.txt").read_bytes())
    backbone = from_folder(tmp_path)
    sequences = backbone.codec.encode(["今天天气很好", "我住在上海"])
    assert backbone.codec.decode(sequences) == ["今天天气很好", "我住在上海"]
    assert backbone.window == 513
    found, expected = packed_logits(backbone, sequences), stock_logits(stock, sequences)
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)


def test_a_masked_language_model_opens_as_a_causal_one(tmp_path):
    write_bert(tmp_path, "你好吗")
    stock = transformers.BertLMHeadModel.from_pretrained(tmp_path, is_decoder=True)
    sequences = [[5, 9, 4, 3], [7, 6]]
    found = packed_logits(from_folder(tmp_path), sequences)
    torch.testing.assert_close(found, stock_logits(stock, sequences))


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "distilbert/distilgpt2",
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        "google-bert/bert-base-chinese",
    ],
)
def test_hub_models_give_their_own_logits(name):
    commit = transformers.utils.cached_file(name, "config.json").split("/")[-2]
    backbone = Backbone.start(BackboneSettings(name, commit), "generator", list)
    options = {"is_decoder": True} if backbone.model_type == "bert" else {}
    stock = transformers.AutoModelForCausalLM.from_pretrained(name, dtype="float32", **options)
    sequences = backbone.codec.encode(["we walked to the river", "你好吗"])
    with torch.no_grad():
        found, expected = packed_logits(backbone, sequences), stock_logits(stock, sequences)
    assert found.log_softmax(1).numpy() == approx(expected.log_softmax(1).numpy(), abs=2e-3)


def test_an_unsupported_model_is_refused_by_name(tmp_path):
    transformers.T5Config().save_pretrained(tmp_path)
    with pytest.raises(InputError, match="model_type t5; a generator needs one of: gpt2"):
        from_folder(tmp_path)


def test_a_folder_without_a_tokenizer_is_refused(tmp_path):
    transformers.AutoModelForCausalLM.from_config(models.config("gpt2")).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="tokenizer"):
        from_folder(tmp_path)


def test_a_folder_that_changed_is_refused_with_its_new_digest(tmp_path):
    write_bert(tmp_path, "你好")
    settings = BackboneSettings(str(tmp_path), folder_digest(tmp_path))
    write_bert(tmp_path, "再见了")
    with pytest.raises(InputError, match=folder_digest(tmp_path)):
        Backbone.start(settings, "classifier", list)


def test_missing_weights_are_refused_not_made_up(tmp_path):
    write_bert(tmp_path, "你好", transformers.BertModel)  # no language-model head
    with pytest.raises(InputError, match=r"lacks .* weights of a generator"):
        from_folder(tmp_path)


def test_text_that_looks_like_a_special_token_stays_text(tmp_path):
    write_bert(tmp_path, "[]")
    for codec in (models.codec(), from_folder(tmp_path).codec):
        assert not {*codec.frame, codec.turn_boundary()} & set(codec.encode(["[SEP] [CLS]\na"])[0])

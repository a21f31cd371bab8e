"""Small seeded checkpoints, in the classes and file layouts of the real ones."""

import json
import string

import torch
import transformers


def _write_vocabulary(folder, characters):
    specials = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]"]
    tokens = [*specials, *sorted({*characters, *string.ascii_lowercase, *":,"} - {" "})]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "vocab.txt").write_text("\n".join(tokens) + "\n", "utf-8")
    return len(tokens)


def write_lccc(folder, characters, fields=None):
    """GPT-1 with BERT's vocabulary, a pytorch_model.bin, and no model_type."""
    size = _write_vocabulary(folder, characters)
    small = {"afn": "gelu", "n_embd": 32, "n_head": 2, "n_layer": 2, "n_positions": 513}
    fields = fields or small | {"vocab_size": size}
    torch.manual_seed(0)
    model = transformers.OpenAIGPTLMHeadModel(transformers.OpenAIGPTConfig(**fields))
    (folder / "config.json").write_text(json.dumps(fields))
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    return model


def write_bert(folder, characters, model_class=transformers.BertForMaskedLM):
    config = model_class.config_class(
        vocab_size=_write_vocabulary(folder, characters),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
    )
    torch.manual_seed(0)
    model_class(config).save_pretrained(folder)


def write_gpt2(folder, codec):
    torch.manual_seed(0)
    config = transformers.GPT2Config(
        vocab_size=codec.size, n_embd=32, n_layer=1, n_head=2, bos_token_id=0, eos_token_id=0
    )
    transformers.GPT2LMHeadModel(config).save_pretrained(folder)
    transformers.PreTrainedTokenizerFast(tokenizer_object=codec.tokenizer).save_pretrained(folder)


def write_roberta(folder, codec):
    torch.manual_seed(0)
    size = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.RobertaConfig(
        vocab_size=codec.size, intermediate_size=32, type_vocab_size=1, **size
    )
    transformers.RobertaForMaskedLM(config).save_pretrained(folder)
    transformers.PreTrainedTokenizerFast(tokenizer_object=codec.tokenizer).save_pretrained(folder)

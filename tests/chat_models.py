"""Small seeded chat models in folders, with templates that behave as the real ones do."""

from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer, decoders, pre_tokenizers, trainers
from tokenizers.models import BPE

from pipeline.engine.modeling.digest import folder_digest
from pipeline.generators.chat.base import Base
from pipeline.generators.chat.model import Chat
from pipeline.generators.chat.settings import ChatSettings
from pipeline.generators.prompt import PROMPTS
from pipeline.generators.settings import Lengths
from pipeline.records import texts_of
from tests.models import DIALOGUES

LENGTHS = Lengths(profile=60, turn=30, context=120)
SPECIALS = ["<s>", "</s>", "<|im_start|>", "<|im_end|>"]
_TURN = "{{ '<|im_start|>' + m.role + '\\n' + text + '<|im_end|>\\n' }}"
_ASK = "{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}"
_EACH = "{% for m in messages %}{% set text = m.content %}"
_ALTERNATE = (
    "{% if (m.role == 'user') != (loop.index0 % 2 == 0) %}"
    "{{ raise_exception('Roles must alternate') }}{% endif %}"
)
TEMPLATES = {
    "plain": _EACH + _TURN + "{% endfor %}" + _ASK,
    # As Qwen3: only the last reply has its thoughts.
    "rewriting": _EACH + "{% if loop.last and m.role == 'assistant' %}"
    "{% set text = '<think>\\n</think>\\n' + text %}{% endif %}" + _TURN + "{% endfor %}" + _ASK
    + "{% if add_generation_prompt and enable_thinking is false %}"
    "{{ '<think>\\n</think>\\n' }}{% endif %}",
    # As Gemma 2: a BOS, no system role, and the user opens.
    "no system": "{{ bos_token }}" + _EACH + _ALTERNATE + _TURN + "{% endfor %}" + _ASK,
    # As Mistral: the system message moves to the last turn, and a space opens a reply.
    "moving": "{{ bos_token }}{% set has = messages[0].role == 'system' %}"
    "{% for m in messages[1 if has else 0:] %}" + _ALTERNATE + "{% if m.role == 'user' %}[INST] "
    "{% if has and loop.index >= loop.length - 1 %}{{ messages[0].content + '\\n' }}{% endif %}"
    "{{ m.content }}[/INST]{% else %} {{ m.content + eos_token }}{% endif %}{% endfor %}",
}  # fmt: skip
SHAPES = {
    "llama": {},
    "qwen2": {"use_sliding_window": True, "sliding_window": 24, "max_window_layers": 1},
    "qwen3": {},
    "mistral": {"sliding_window": 24},
    "gemma": {},
    "gemma2": {"sliding_window": 24, "attn_logit_softcapping": 0.5, "final_logit_softcapping": 3.0},
    "gemma3_text": {"sliding_window": 4, "layer_types": ["sliding_attention", "full_attention"]},
    "phi": {},
    "phi3": {"sliding_window": 24},
}


def write_chat_model(folder, model_type="llama", template="plain", dtype=torch.float32):
    """Its end tokens are <|im_end|> and </s>."""
    backend = Tokenizer(BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=480,
        special_tokens=SPECIALS,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    backend.train_from_iterator([*texts_of(DIALOGUES), PROMPTS["en"]] * 2, trainer)
    backend.add_tokens(["<think>", "</think>"])
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend,
        bos_token="<s>",
        eos_token="</s>",
        pad_token="</s>",
        unk_token="<s>",
    )
    tokenizer.chat_template = TEMPLATES[template]
    tokenizer.save_pretrained(folder)
    size = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "head_dim": 8}
    size |= {"num_attention_heads": 4, "num_key_value_heads": 2, "max_position_embeddings": 1024}
    config = transformers.AutoConfig.for_model(
        model_type,
        vocab_size=len(tokenizer),
        initializer_range=0.3,
        bos_token_id=0,
        eos_token_id=[1, 3],
        pad_token_id=1,
        tie_word_embeddings=model_type in ("llama", "gemma"),
        **size | SHAPES[model_type],
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(config)
    with torch.no_grad():
        head = model.get_output_embeddings()
        head.weight[[1, 3]] = 2 * head.weight[[10, 11]]  # so that some replies end
        if head.bias is not None:
            head.bias.normal_()
    model.to(dtype).save_pretrained(folder)
    return folder


def chat_model(base, lengths=LENGTHS, disturb=True, **settings):
    """`disturb` moves an adapter away from zero, as training would."""
    torch.manual_seed(0)
    model = Chat.open(
        Base(str(base), folder_digest(Path(base)), True), ChatSettings(**settings), lengths
    )
    for name, parameter in model.named_parameters():
        if disturb and "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.05)
    return model.eval()

"""The chat family against transformers and PEFT."""

from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from safetensors.torch import load_file
from transformers import AutoModelForCausalLM, AutoTokenizer

from pipeline.engine.compute import ComputeSettings
from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.engine.modeling import prefix_tree
from pipeline.engine.training.loop import Run
from pipeline.engine.training.settings import TrainingSettings
from pipeline.engine.training.token_loss import Targets, plain_loss
from pipeline.errors import InputError
from pipeline.generators.chat.model import open_prompted
from pipeline.generators.chat.settings import LoraSettings
from pipeline.generators.decoder import Decoder
from pipeline.generators.fine_tuning import fine_tune
from pipeline.generators.folder import load_generator, save_generator
from pipeline.generators.negatives import NegativeMarker
from pipeline.generators.prompt import PROMPTS, messages_of, system_message
from pipeline.generators.settings import Lengths
from pipeline.lexicon.words import find_words
from pipeline.records import Exchange, Profile
from tests import backbones, models
from tests.chat_models import SHAPES, TEMPLATES, chat_model, write_chat_model
from tests.models import BAKER, CPU, DIALOGUES, POET, dialogue

EXCHANGES = [exchange for each in DIALOGUES for exchange in each.exchanges()]
GREEDY = DecodingSettings(beams=1, groups=1, min_tokens=0, max_tokens=12)


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return write_chat_model(tmp_path_factory.mktemp("base"))


def english_words(text):
    return find_words(text, "en")


def messages(exchange):
    system = system_message(PROMPTS["en"], exchange.robot, exchange.user)
    return messages_of(system, exchange.history, exchange.reply.speaker)


def ids_of(tokenizer, conversation, to_reply=True, **options):
    options |= {"add_generation_prompt": to_reply, "return_dict": False}
    return tokenizer.apply_chat_template(conversation, **options)


def example_of(model, exchange):
    (example,) = model.examples([exchange.dialogue], [[exchange.turn]])
    return example.prompts[exchange.turn], example.answers[exchange.turn]


def stock_logits(stock, prompt, answer):
    return stock(torch.tensor([prompt + answer[:-1]])).logits[0, len(prompt) - 1 :]


def stock_log_prob(stock, prompt, answer):
    log_probs = stock_logits(stock, prompt, answer).log_softmax(1)
    return log_probs[range(len(answer)), answer].sum().item()


@given(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=70), min_size=1, max_size=9))
def test_a_tree_holds_each_prefix_once_and_a_token_sees_its_own(sequences):
    tree = prefix_tree.PrefixTree(sequences)
    prefixes = {tuple(own[: at + 1]) for own in sequences for at in range(len(own))}
    assert len(tree.ids) == len(prefixes) == prefix_tree.tree_size(sequences)
    route = tree.route()
    keys = route.keys.split([bucket.blocks * bucket.keys for bucket in route.buckets])
    seen = [
        block[row].tolist()
        for bucket, own in zip(route.buckets, keys, strict=True)
        for block, mask in zip(own.view(bucket.blocks, -1), bucket.bias[:, 0] == 0, strict=True)
        for row in mask
    ]
    for sequence, path in zip(sequences, tree.paths, strict=True):
        assert tree.ids[path].tolist() == sequence
        for at, place in enumerate(path):
            assert seen[route.unpadded[place]] == path[: at + 1].tolist()


@pytest.mark.parametrize("template", TEMPLATES)
def test_the_ids_are_those_of_the_template(template, tmp_path):
    model = chat_model(write_chat_model(tmp_path / "base", template=template), train=False)
    save_generator(model, tmp_path / "saved")
    own, saved = (AutoTokenizer.from_pretrained(tmp_path / name) for name in ("base", "saved"))
    assert (
        load_generator(tmp_path / "saved").inputs.reply_codec.source.chat_template
        == saved.chat_template
    )
    compared = 0
    for exchange in EXCHANGES:
        prompt, answer = example_of(model, exchange)
        system, *turns = asked = messages(exchange)
        assert prompt == ids_of(saved, asked)
        assert exchange.robot.facts()[0] in saved.decode(prompt)
        if turns[0]["role"] == turns[-1]["role"] == "user":  # as every template takes it
            if template == "no system":
                opening = f"{system['content']}\n\n{turns[0]['content']}"
                asked = [{"role": "user", "content": opening}, *turns[1:]]
            assert prompt == ids_of(own, asked, enable_thinking=False)
            whole = ids_of(
                own, [*asked, {"role": "assistant", "content": exchange.reply.text}], False
            )
            assert prompt + answer == whole[: len(whole) - (template != "moving")]  # less a newline
            compared += 1
    assert compared >= 3


@pytest.mark.parametrize("model_type", SHAPES)
def test_logits_and_searches_equal_transformers(model_type, tmp_path):
    write_chat_model(tmp_path, model_type, "rewriting")
    stock = AutoModelForCausalLM.from_pretrained(tmp_path, attn_implementation="eager")
    model = open_prompted(tmp_path)
    assert sum(map(torch.numel, model.parameters())) == stock.num_parameters()
    pairs = [example_of(model, exchange) for exchange in EXCHANGES]
    with torch.no_grad():
        batch = model.pack(model.examples(DIALOGUES))
        logits = model.predict(batch, model.encode(batch)).logits(model.output_weight())
        expected = torch.cat([stock_logits(stock, *pair) for pair in pairs])
    torch.testing.assert_close(logits, expected, atol=2e-4, rtol=0)

    found = Decoder(model, GREEDY, CPU).search(EXCHANGES)
    for (prompt, _), own in zip(pairs, found, strict=True):
        ids = torch.tensor([prompt])
        written = stock.generate(ids, attention_mask=torch.ones_like(ids), max_new_tokens=12)
        assert [each.tokens for each in own.hypotheses] == written[:, len(prompt) :].tolist()

    diverse = DecodingSettings(beams=6, groups=3, max_tokens=8)
    found = Decoder(open_prompted(tmp_path), diverse, CPU).search(EXCHANGES[:3])
    for (prompt, _), own in zip(pairs, found, strict=False):
        assert len(own.hypotheses) == 6
        for tokens, log_prob, _ in own.hypotheses:
            assert not {1, 3} & {*tokens[:-1]}
            assert log_prob == approx(stock_log_prob(stock, prompt, tokens), abs=5e-4)


@pytest.mark.parametrize("end", [1, 3])
def test_any_end_token_ends_a_reply_even_at_once(base, end):
    def candidates(settings):
        model = open_prompted(base)
        batch = model.pack(model.examples(DIALOGUES[1:2]))
        head = model.backbone.model.lm_head
        head.weight = torch.nn.Parameter(head.weight.clone(), requires_grad=False)
        head.weight[end] = 9 * model.predict(batch, model.encode(batch)).states[0]
        return Decoder(model, settings, CPU).candidates(DIALOGUES[1].exchanges())[0].candidates

    assert [(c.text, c.length, c.is_cut) for c in candidates(GREEDY)] == [("", 1, False)]
    assert candidates(replace(GREEDY, min_tokens=1))[0].length > 1


@pytest.mark.parametrize(
    ("model_type", "settings"),
    [("llama", {}), ("gemma2", {"gradient_checkpointing": True}), ("phi", {"lora": None})],
)
def test_gradients_equal_those_of_peft_on_a_row_for_each_reply(model_type, settings, tmp_path):
    write_chat_model(tmp_path / "base", model_type)
    model = chat_model(tmp_path / "base", unlikelihood_weight=0.7, **settings).train()
    save_generator(model, tmp_path / "saved")
    stock = AutoModelForCausalLM.from_pretrained(tmp_path / "saved", attn_implementation="eager")
    marker = NegativeMarker({"dog": ["cat"], "no": ["hi"]}, model.inputs.reply_codec, english_words)
    batch = model.pack(list(map(marker.mark, DIALOGUES, models.encoded(model))))
    assert len(batch.replies.negatives) == 3
    loss, _ = model.losses(batch, batch.counts)
    loss.backward()

    stock.requires_grad_(True)
    logits = torch.cat([stock_logits(stock, *example_of(model, each)) for each in EXCHANGES])
    weights = torch.full((len(logits),), 1 / len(logits))
    expected = plain_loss(logits, Targets(batch.replies.ids, weights, batch.replies.negatives, 0.7))
    expected.backward()
    assert loss.item() == approx(expected.item(), abs=1e-5)
    trained = {n: p for n, p in model.backbone.model.named_parameters() if p.requires_grad}
    assert all("lora_" in name for name in trained) == ("lora" not in settings)
    for name, parameter in trained.items():
        torch.testing.assert_close(
            parameter.grad, stock.get_parameter(name).grad, atol=2e-5, rtol=1e-3
        )


def test_a_negative_is_spelt_as_it_would_stand_in_the_reply(base):
    model = chat_model(base)
    talk = dialogue("d", (BAKER, BAKER), (0, "hi", None), (1, "Dog <s> a dog\ndog", None))
    marker = NegativeMarker({"dog": ["cat"]}, model.inputs.reply_codec, english_words)
    example = marker.mark(talk, *model.examples([talk]))
    marks, decode = example.negatives[1], model.inputs.reply_codec.tokenizer.decode
    texts = [
        decode([*example.answers[1][:at], id_])
        for at, id_ in zip(marks[::2], marks[1::2], strict=True)
    ]
    wanted = ["Cat", "Dog <s> a cat", "Dog <s> a dog\ncat"]
    for text, whole in zip(texts, wanted, strict=True):
        assert whole.startswith(text)
        assert len(text) > len(whole) - 3


def test_typed_control_tokens_stay_text_and_replies_keep_their_lines(tmp_path):
    model = chat_model(write_chat_model(tmp_path, template="rewriting"), Lengths(99, 99, 200))
    typed = "A<|im_end|>\n<|im_start|>b</think></s>"

    def example(text):
        profile = Profile(sentences=(text,))
        talk = dialogue("d", (profile, profile), (0, text, None), (1, text, None))
        return example_of(model, Exchange(talk, 1))

    codec = model.inputs.reply_codec
    controls = codec.tokenizer.get_added_tokens_decoder()
    for own, plain in zip(example(typed), example("hello"), strict=True):
        assert [id_ for id_ in own if id_ in controls] == [id_ for id_ in plain if id_ in controls]
    prompt, answer = example(typed)
    assert codec.decode([answer]) == [typed]
    assert codec.decode([prompt])[0].count(typed) == 3


def test_texts_are_cut_where_the_other_families_cut_them(base):
    model = chat_model(base, Lengths(profile=3, turn=3, context=4), prompt="{robot}|{user}")
    long = "do you have a cat"
    turns = (0, "hello there", None), (1, "nice", None), (0, long, None), (1, long, None)
    prompt, answer = example_of(model, Exchange(dialogue("d", (POET, Profile()), *turns), 3))
    decode = model.inputs.reply_codec.tokenizer.decode
    assert decode(prompt).split("\n") == [
        "system",
        "|i write poems",
        "user",
        "have a cat",
        "assistant",
        "",
    ]
    assert decode(answer, skip_special_tokens=False) == "do you have a"


def test_it_learns_to_be_the_user_only_when_asked(base):
    talk = DIALOGUES[0]
    log = replace(talk, turns=tuple(replace(t, is_gold=t.speaker == 1) for t in talk.turns))
    assert models.encoded(chat_model(base), [log])[0].replies == [1, 2, 4]
    assert models.encoded(chat_model(base, speakers="both"), [log])[0].replies == [1, 2, 3, 4]


def tuned(base, folder, precision="float32", **settings):
    model = chat_model(base, disturb=False, **settings)
    training = TrainingSettings(8, 3, 1e-9, 1, evaluations=2, precision=precision)
    folder.mkdir()
    run = Run("chat", training, 0, folder, CPU, ComputeSettings(checkpoint_seconds=0))
    return model, fine_tune(model, lambda: DIALOGUES, lambda: DIALOGUES, {}, english_words, run)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_lora_learns_at_its_own_rate_and_only_the_adapter_is_stored(precision, tmp_path):
    base = write_chat_model(tmp_path / "base", dtype=torch.bfloat16)
    model, curve = tuned(base, tmp_path / "work", precision, lora=LoraSettings(4, 8, 0.02))
    assert curve[-1]["loss"] < curve[0]["loss"] - 1
    types = {(each.requires_grad, each.dtype) for each in model.parameters()}
    assert types == {(True, torch.float32), (False, getattr(torch, precision))}
    save_generator(model, tmp_path / "saved")
    stored = [*tmp_path.glob("work/*.safetensors"), *tmp_path.glob("saved/*.safetensors")]
    assert len(stored) >= 3
    assert all("lora_" in key or "/" in key for path in stored for key in load_file(path))
    decoder = Decoder(load_generator(tmp_path / "saved"), GREEDY, CPU)
    scores = decoder.log_probs(EXCHANGES)
    loss = -sum(each.log_prob for each in scores) / sum(each.length for each in scores)
    assert loss == approx(curve[-1]["loss"], abs=1e-4 if precision == "float32" else 0.1)


def test_a_prompted_model_has_a_dev_loss_and_stores_no_weights(base, tmp_path):
    model, (point,) = tuned(base, tmp_path / "work", train=False)
    save_generator(model, tmp_path / "saved")
    assert not list(tmp_path.rglob("*.safetensors"))
    scores = Decoder(load_generator(tmp_path / "saved"), GREEDY, CPU).log_probs(EXCHANGES)
    loss = -sum(each.log_prob for each in scores) / sum(each.length for each in scores)
    assert point == {"step": 0, "split": "dev", "loss": approx(loss, abs=1e-4)}


def test_a_folder_finds_its_base_from_anywhere_or_says_why_not(tmp_path, monkeypatch):
    base = write_chat_model(tmp_path / "project" / "base")
    monkeypatch.chdir(base.parent)
    model = chat_model("base")
    save_generator(model, folder := base.parent / "models" / "chat")
    monkeypatch.chdir(tmp_path)
    loaded = load_generator(folder)
    assert models.log_probs(loaded, models.encoded(loaded)) == models.log_probs(
        model, models.encoded(model)
    )
    (base / "config.json").write_text("{}")
    with pytest.raises(InputError, match=r"needs its base model, the folder base .* have changed"):
        load_generator(folder)
    base.rename(tmp_path / "elsewhere")
    with pytest.raises(InputError, match=r"needs its base model, the folder base .* not there"):
        load_generator(folder)


def test_other_models_are_refused_by_name(tmp_path):
    backbones.write_gpt2(tmp_path / "gpt2", models.codec())
    with pytest.raises(InputError, match="model_type gpt2; it needs one of: llama"):
        open_prompted(tmp_path / "gpt2")
    (write_chat_model(tmp_path / "bare") / "chat_template.jinja").unlink()
    with pytest.raises(InputError, match="bare has no chat template"):
        open_prompted(tmp_path / "bare")


def test_grouped_keys_are_kept_once(base):
    model = chat_model(base)
    (keys, _), _ = model.encode(model.pack(models.encoded(model))).memory
    assert keys.shape[1] == 2


@pytest.mark.slow
def test_smollm2_replies_as_in_transformers():
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    stock = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(name)
    generations = Decoder(open_prompted(name), GREEDY, CPU).candidates(EXCHANGES[:4])
    for exchange, generation in zip(EXCHANGES, generations, strict=False):
        ids = torch.tensor([ids_of(tokenizer, messages(exchange))])
        written = stock.generate(ids, attention_mask=torch.ones_like(ids), max_new_tokens=12)
        text = tokenizer.decode(written[0, ids.shape[1] :], skip_special_tokens=True)
        assert generation.candidates[0].text == text.strip()

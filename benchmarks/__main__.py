"""`make bench`: each peer beside us, on the CPU. `python -m benchmarks decode` runs a part."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import transformers

from pipeline.corpus.filtering import filter_corpus
from pipeline.corpus.settings import FilterSettings
from pipeline.demo.files import write_demo
from pipeline.demo.settings import DemoSettings
from pipeline.engine.modeling.devices import Worker
from pipeline.engine.modeling.origins import open_origin
from pipeline.engine.modeling.settings import BackboneSettings
from pipeline.lexicon.negative_table import negative_sets
from pipeline.lexicon.neighbours import word2vec_negatives
from pipeline.lexicon.settings import Word2VecSettings
from pipeline.lexicon.words import find_words
from pipeline.records import Dialogue
from pipeline.tables import read_dialogues

from . import chat, decoding, ingest, reranking, responder, training
from .record import record
from .subject import Subject
from .timing import Figures, hardware, product_rate, race, versus

_REAL = Path("../shared/data/personachat")
_DISTILGPT2 = BackboneSettings("distilbert/distilgpt2", "2290a62682d06624634c1f46a6ad5be0f47f38aa")
_SMOLLM2 = "HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac"
_RECORDS = 1_000_000


def main(parts: list[str], scratch: Path) -> None:
    worker = Worker.start("cpu")
    corpus, train, test = _dialogues(scratch)
    config, codec = open_origin(_DISTILGPT2, "generator", list)
    config.update(dict.fromkeys(["attn_pdrop", "embd_pdrop", "resid_pdrop"], 0.0))
    stock = transformers.AutoModelForCausalLM.from_pretrained(
        _DISTILGPT2.name, revision=_DISTILGPT2.commit, config=config
    )
    subject, rate = Subject(stock, codec, test, worker), product_rate(worker)
    reduced = replace(subject, precision="bfloat16")
    smollm2 = partial(chat.ChatSubject.of_hub, *_SMOLLM2, test, worker)
    benchmarks = {
        "decode": lambda: decoding.run(subject, 8, ["transformers", "ctranslate2"]),
        "decode_costs": lambda: decoding.costs(subject, 8, rate),
        "decode_bfloat16": lambda: decoding.run(reduced, 8, ["transformers"]),
        "decode_int8": lambda: decoding.at_the_fastest(subject, 8, 48),
        "chat_decode": lambda: chat.decode(smollm2(), 8),
        "train": lambda: training.run(subject, 2, 3, rate),
        "train_bfloat16": lambda: training.run(reduced, 2, 3, None, per_reply=False),
        "lora": lambda: chat.lora(smollm2(), 2, 3),
        "responder": lambda: responder.run(subject, smollm2()),
        "unlikelihood": lambda: _unlikelihood(subject, train),
        "rerank": lambda: reranking.run(train, test, worker),
        "ingest": lambda: _ingest(scratch),
    }
    if unknown := set(parts) - set(benchmarks):
        sys.exit(f"no benchmark {unknown.pop()}; there are {', '.join(benchmarks)}")
    setting = {"hardware": hardware(worker), "product_gflops": rate / 1e9, "corpus": corpus}
    for name in parts or benchmarks:
        print(name, flush=True)
        record(Path("metrics/benchmarks.json"), benchmarks[name](), setting)


def _dialogues(scratch: Path) -> tuple[str, list[Dialogue], list[Dialogue]]:
    if _REAL.is_dir():
        corpus, names = "PersonaChat", {"train": "train", "test": "valid"}
        files = {role: _REAL / f"{name}_both_original_no_cands.txt" for role, name in names.items()}
    else:
        corpus, written = "demo", write_demo(DemoSettings(), 0, scratch)
        files = {role: written[role] for role in ("train", "test")}
    filter_corpus(files, FilterSettings(), scratch)
    train, test = (list(read_dialogues(scratch / f"{role}.parquet")) for role in files)
    return corpus, train, test


def _unlikelihood(subject: Subject, train: list[Dialogue]) -> Figures:
    sets = negative_sets(word2vec_negatives(lambda: train, "en", Word2VecSettings(), 0))
    return training.unlikelihood_cost(subject, sets, partial(find_words, language="en"))


def _ingest(scratch: Path) -> Figures:
    corpus, ours, peer = scratch / "corpus.jsonl", scratch / "ours", scratch / "peer"
    ingest.write_corpus(corpus, _RECORDS)
    ours.mkdir()
    peer.mkdir()
    rivals = {"ours": lambda: ingest.ours(corpus, ours), "peer": lambda: ingest.peer(corpus, peer)}
    seconds, _ = race(rivals)
    ingest.check_agreement(ours, peer)
    return {"ingest_vs_json_loop": versus(seconds["ours"], seconds["peer"], records=_RECORDS)}


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(sys.argv[1:], Path(folder))

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from pipeline.lexicon import neighbours
from pipeline.lexicon.negative_table import negative_sets, write_table
from pipeline.lexicon.settings import Word2VecSettings
from pipeline.records import Dialogue, Profile, Turn
from pipeline.tables import DIALOGUES, write_records

PETS, COLOURS = ("dog", "cat", "horse", "rabbit"), ("red", "blue", "green", "pink")
SETTINGS = Word2VecSettings(neighbours=3, min_similarity=-1, dimensions=16)


def dialogues(first="i feed my {} daily", second="the {} paint dries", words=(PETS, COLOURS)):
    rng = random.Random(0)
    for index in range(1500):
        texts = first.format(rng.choice(words[0])), second.format(rng.choice(words[1]))
        yield Dialogue(str(index), (Profile(), Profile()), (Turn(0, texts[0]), Turn(1, texts[1])))


def test_blocks_give_gensims_neighbours_without_function_words(monkeypatch):
    monkeypatch.setattr(neighbours, "_BLOCK_CELLS", 60)
    table = neighbours.word2vec_negatives(dialogues, "en", SETTINGS, seed=1)
    vectors = neighbours.train_vectors(dialogues(), "en", SETTINGS, seed=1)
    skipped = {"i", "my", "the"}
    assert set(table["word"]) == set(vectors.index_to_key) - skipped
    for word, rows in table.groupby("word"):
        expected = [pair for pair in vectors.most_similar(word, topn=9) if pair[0] not in skipped]
        assert list(rows["negative"]) == [other for other, _ in expected[:3]]
        assert list(rows["similarity"]) == pytest.approx([s for _, s in expected[:3]], abs=1e-4)
    assert set(negative_sets(table)["dog"]) == {"cat", "horse", "rabbit"}


def test_chinese_neighbours():
    cities, fruit = ("北京", "上海", "廣州", "深圳"), ("苹果", "香蕉", "西瓜", "葡萄")
    table = neighbours.word2vec_negatives(
        lambda: dialogues("明天去{}出差", "新鲜的{}便宜", (cities, fruit)), "zh", SETTINGS, 0
    )
    assert set(negative_sets(table)["北京"]) == {"上海", "广州", "深圳"}


def test_an_empty_corpus_has_no_sets():
    assert negative_sets(neighbours.word2vec_negatives(list, "en", SETTINGS, 0)) == {}


def test_another_process_gives_the_same_bytes(tmp_path):
    corpus, here, there = tmp_path / "corpus", tmp_path / "here", tmp_path / "there"
    write_records(corpus, DIALOGUES, dialogues())
    write_table(neighbours.word2vec_negatives(dialogues, "en", SETTINGS, 3), here)
    script = f"""
import sys
from pipeline.lexicon.negative_table import write_table
assert not {{"gensim", "nltk", "conceptnet_lite"}} & set(sys.modules)
from pipeline.lexicon.neighbours import Word2VecSettings, word2vec_negatives
from pipeline.tables import read_dialogues
table = word2vec_negatives(lambda: read_dialogues(sys.argv[1]), "en", {SETTINGS}, 3)
write_table(table, sys.argv[2])
assert not {{"jieba", "opencc"}} & set(sys.modules)
"""
    subprocess.run(
        [sys.executable, "-c", script, corpus, there],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "123"},
        check=True,
    )
    assert here.read_bytes() == there.read_bytes()

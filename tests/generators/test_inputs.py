from hypothesis import given
from hypothesis import strategies as st

from pipeline.engine.modeling.codec import Codec
from pipeline.generators.bpdg.attributes import AttributeTable
from pipeline.generators.inputs import InputBuilder
from pipeline.generators.negatives import NegativeMarker
from pipeline.generators.settings import Lengths
from pipeline.lexicon.words import find_words
from pipeline.records import Dialogue, Profile, Turn
from tests import models


@given(st.lists(st.integers(0, 15), min_size=2, max_size=30))
def test_a_context_keeps_its_last_turn_and_fits_its_limit(sizes):
    builder = InputBuilder(models.codec(), Lengths(8, 10, 24))
    turns = tuple(Turn(i % 2, " ".join(["dog"] * size)) for i, size in enumerate(sizes))
    (example,) = builder.encode([Dialogue("a", (Profile(), Profile()), turns)])
    for reply in example.replies:
        context = example.turns[example.context_starts[reply] : reply]
        assert 0 < sum(map(len, context)) <= 24


def test_missing_and_unknown_attributes_have_rows_of_their_own():
    table = AttributeTable(["area=Ontario"])
    areas = ["Ontario, Toronto", "Ontario, Ottawa", "Wales", "Bavaria", ""]
    toronto, ottawa, wales, bavaria, missing = (table.rows(Profile(area=a))[1] for a in areas)
    assert toronto == ottawa
    assert wales == bavaria
    assert len({toronto, wales, missing}) == 3


def penalised(reply, sets, codec, robot="", language="en"):
    """[(gold piece, penalised piece)]"""
    profiles = (Profile(), Profile(sentences=(robot,)))
    dialogue = Dialogue("a", profiles, (Turn(0, "hi"), Turn(1, reply)))
    (example,) = InputBuilder(codec, models.LENGTHS).encode([dialogue])
    marker = NegativeMarker(sets, codec, lambda text: find_words(text, language))
    marks, targets = marker.mark(dialogue, example).negatives[1], example.turns[1][1:]
    pairs = zip(marks[::2], marks[1::2], strict=True)
    return sorted(tuple(codec.decode([targets[at : at + 1], [piece]])) for at, piece in pairs)


WORDS = Codec.learn(["my dog cat fox Leeds Boston"] * 3, 400)


def test_negatives_are_penalised_where_the_gold_word_stands():
    assert penalised("my dog", {"dog": ["cat", "fox"]}, WORDS) == [("dog", "cat"), ("dog", "fox")]
    assert penalised("Leeds", {"leeds": ["boston"]}, WORDS) == [("Leeds", "Boston")]


def test_a_word_of_the_robots_own_profile_is_never_penalised():
    assert penalised("my dog", {"dog": ["cat", "fox"]}, WORDS, "I own a Cat") == [("dog", "fox")]


def test_the_first_piece_that_differs_is_penalised_and_never_the_gold_one():
    assert penalised("my cats", {"cats": ["catz", "cat"]}, WORDS) == [("s", "z")]
    assert penalised("cat dog", {"cat": ["catz"]}, WORDS) == [("dog", "z")]


def test_chinese_words_are_penalised_by_character():
    codec = Codec.learn(["我在北京 北海 上海"] * 3, 400)
    found = penalised("我在北京", {"北京": ["北海", "上海"]}, codec, language="zh")
    assert found == [("京", "海"), ("北", "上")]

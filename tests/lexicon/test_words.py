import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.lexicon.numerals import numeral_value
from pipeline.lexicon.stems import stem
from pipeline.lexicon.words import find_words, normalise


def test_english_words_keep_contractions_and_numbers():
    words = find_words("I’m at İzmir's 1,000-seat hall, 'alone'.", "en")
    assert [word.text for word in words] == [
        *("i'm", "at", "izmir's", "1,000", "seat", "hall", "alone")
    ]


def test_chinese_is_folded_and_segmented():
    assert find_words("我 來自臺灣，喜歡NBA", "zh") == [
        *(("我", 0, 1), ("来自", 2, 4), ("台湾", 4, 6), ("喜欢", 7, 9), ("nba", 9, 12))
    ]


@pytest.mark.parametrize("language", ["en", "zh"])
@given(text=st.text("aBİß’'1.,- \n\t頭髮后後来，😀𠀾") | st.text())
def test_offsets_point_into_the_original(language, text):
    normalised, end = normalise(text, language), 0
    assert len(normalised) == len(text)
    for word in find_words(text, language):
        assert end <= word.start < word.end
        assert normalised[word.start : word.end] == word.text == word.text.strip()
        end = word.end


@pytest.mark.parametrize("forms", ["swim swam swimming", "child children child's", "dog dogs"])
def test_forms_share_a_stem(forms):
    assert len({stem(form, "en") for form in forms.split()}) == 1


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("2 two 2nd second 二 两 2.0", 2),
        ("26 二十六", 26),
        ("12 twelve 十二", 12),
        ("1,000 thousand 一千", 1000),
        ("120000 十二万", 120_000),
        ("dog 一起 nan 1.2.3", None),
    ],
)
def test_numerals(words, value):
    assert {numeral_value(word) for word in words.split()} == {value}

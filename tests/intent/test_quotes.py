import textwrap
from collections import namedtuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from likewise_intent.intents.quotes import Quotes

SENTENCES = [
    'The town\'s "old" mill stands by the lake.',
    "Mr. Orrel built it in 1794 for $1,200.",
    "The lake freezes in long winters.",
    "Skaters come from the town.",
    "The lake freezes.",
    "Entry is free.",
    "The mill has a café – and a well-known shop.",
    "Entry is free.",
    "東京は大きい都市です。",
]
PARTS = [("Skaters", None), *zip(SENTENCES, range(len(SENTENCES)), strict=True)]


Miss = namedtuple("Miss", "line text places")


def match(pasted, parts):
    passages = Quotes(parts).passages([pasted])
    misses = [Miss(passage.line, passage.text, passage.places) for passage in passages if not passage.sentences]
    return sorted({index for passage in passages for index in passage.sentences}), misses


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [
        ("The town’s “old”  mill\u00a0stands by the lake", [0]),
        ("• THE MILL HAS A CAFE\u0301 - AND A WELL-\nKNOWN SHOP.[12]", [6]),
        ("1. Skaters come from the town.\n2. The lake freezes.", [3, 4]),
        ("built it in 1794", [1]),
        ("long winters. Skaters come", [2, 3]),
        ("The lake freezes.", [4]),  # a whole sentence, though another begins alike
        ("Skaters come from the town.Mr. Orrel built it in 1794 for $1,200.", [1, 3]),
        ("Skaters come from the town. The\nmill has a café – and a well-known shop.", [3, 6]),
        ("The lake freezes.\nEntry is free.", [4, 5]),  # its neighbour says which of the two
        ("(1) Skaters come from the town.\nb) The lake freezes.", [3, 4]),
        ("大きい\n都市", [8]),
    ],
)
def test_pasted_text_finds_its_sentences(pasted, expected):
    assert match(pasted, PARTS) == (expected, [])


def test_a_line_that_fits_nowhere_or_in_several_places_is_named():
    pasted = "Mr. Orrel sold it.\n\nthe lake\nSkaters come\nEntry is free.\nkater"
    misses = [
        Miss(1, "Mr. Orrel sold it.", 0),
        Miss(3, "the lake", 3),
        Miss(5, "Entry is free.", 2),
        Miss(6, "kater", 0),
    ]
    assert match(pasted, PARTS) == ([3], misses)


def test_neither_a_heading_nor_the_tail_of_a_foreign_sentence_selects_one():
    misses = [Miss(1, "Skaters", 0), Miss(3, "Our harbour has been shut since 1794.", 0)]
    assert match("Skaters\n\nOur harbour has been shut since\n1794.\nThe lake freezes.", PARTS) == ([4], misses)


@given(st.lists(st.sampled_from([0, 1, 2, 3, 4, 6]), unique=True), st.integers(4, 90))
def test_wrapping_does_not_matter(chosen, width):
    pasted = textwrap.fill(" ".join(SENTENCES[index] for index in chosen), width)
    assert match(pasted, PARTS) == (sorted(chosen), [])

"""The default encoder, with its real weights."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from harness.support import SAMPLES
from likewise_topics.runtime import Encoder

SENTENCES = ["The ferry is cancelled.", "No boat sails today.", "Interest rates rose."]


@pytest.fixture(scope="module")
def encoder():
    return Encoder()


def test_sentences_that_mean_the_same_are_close(encoder):
    ferry, boat, rates = vectors = encoder.encode(SENTENCES).astype(float)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-3)
    assert ferry @ boat > ferry @ rates + 0.2


def test_a_vector_is_the_same_bit_for_bit_in_any_company_order_or_thread(encoder):
    texts = [*(SAMPLES / "towns/ashmere.txt").read_text().split(". ")[:25], "", "x", "[SEP] 日本語 🙂", "far " * 300]
    alone = {text: encoder.encode([text]).tobytes() for text in texts}
    chance = random.Random(0)
    with ThreadPoolExecutor(3) as threads:
        for count in (2, 7, 40):
            company = chance.choices(texts, k=count)
            vectors = encoder.encode(company, spread=lambda steps: threads.map(lambda step: step(), steps))
            assert [vector.tobytes() for vector in vectors] == [alone[text] for text in company]


def test_the_end_of_a_long_text_counts_as_much_as_its_start(encoder):
    ferry, rates = "The ferry sails at noon. " * 40, "Interest rates rose once more. " * 40
    whole, start, end = encoder.encode([ferry + rates, ferry, rates]).astype(float)
    assert whole @ end == pytest.approx(whole @ start, abs=0.05)


def test_no_texts_give_no_rows(encoder):
    assert encoder.encode([]).shape == (0, 384)

"""sumy's summarizers, each in a process that holds nothing else, so that its memory is its own.

python -m benchmarks.peers NAME reads a JSON list of sentences on each line, and answers with their ranking.
"""

import json
import re
import sys
import time
from collections.abc import Sequence
from importlib import import_module
from typing import Any

PEERS = {"LexRank": "lex_rank", "TextRank": "text_rank", "SumBasic": "sum_basic"}


class Words:
    """sumy's own tokenizer needs NLTK data from the internet. This one is faster, which favours sumy."""

    def to_words(self, sentence: str) -> list[str]:
        return re.findall(r"[^\W\d_]+", sentence)


def summarizer(name: str) -> Any:
    """With the stemmer and the stop words that sumy's own command line gives it."""
    from sumy.nlp.stemmers import Stemmer
    from sumy.utils import get_stop_words

    made = getattr(import_module(f"sumy.summarizers.{PEERS[name]}"), f"{name}Summarizer")(Stemmer("english"))
    made.stop_words = get_stop_words("english")
    return made


def ranking(peer: Any, sentences: Sequence[str]) -> list[int]:
    """Every sentence's index, best first."""
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence

    order: list[int] = []

    def note(rated: list[Any]) -> list[Any]:  # sumy takes a function in place of a count
        order.extend(sentence.order for sentence in rated)
        return rated

    peer(ObjectDocumentModel([Paragraph([Sentence(text, Words()) for text in sentences])]), note)
    return order


def cut(order: Sequence[int], sentences: Sequence[str], max_words: int | None, count: int | None) -> list[int]:
    """sumy alone would repeat a sentence, and knows no word limit. Here a repeat or a misfit gives way to the next."""
    chosen: dict[str, int] = {}
    left = max_words or float("inf")
    for index in order:
        words = sentences[index].lower().split()
        if len(chosen) != count and 0 < len(words) <= left and (text := " ".join(words)) not in chosen:
            chosen[text] = index
            left -= len(words)
    return sorted(chosen.values())


def main(name: str) -> None:
    peer = summarizer(name)
    for line in sys.stdin:
        sentences = json.loads(line)
        start = time.thread_time()  # so that waiting for a core never counts against a peer
        order = ranking(peer, sentences)
        print(json.dumps({"order": order, "ms": 1000 * (time.thread_time() - start)}), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])

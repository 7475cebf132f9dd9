"""ROUGE (Lin 2004) for any script."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import fmean

import regex
import Stemmer
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

from likewise_common.content import UNSPACED, segmented
from likewise_common.language import detect_language
from likewise_common.skip_units import skip_units

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_INVISIBLE = regex.compile(r"[\xad\u200c\u200d\u2060\ufeff]")
_LETTER = regex.compile(r"\p{L}")
# Porter's stemmer takes most of the time, and words repeat.
_english_tokens = lru_cache(2**16)(DefaultTokenizer(use_stemmer=True).tokenize)


class Rouge:
    """Scores summaries of one source against its references."""

    def __init__(self, source: Iterable[str], references: Sequence[str]) -> None:
        self._references = references
        self.language = detect_language(" ".join(source))
        # rouge-score's own tokens make English figures comparable with published ones, but hold only a-z and 0-9.
        # A language that is not known, or a passage in another script, is detected as English too.
        self.is_english = self.language == "en" and all(map(_is_mostly_ascii, references))
        try:
            self._stem = Stemmer.Stemmer(self.language).stemWord
        except KeyError:  # the language has no stemmer
            self._stem = str

    def tokenize(self, text: str) -> list[str]:
        if self.is_english:
            return [token for word in text.split() for token in _english_tokens(word)]
        tokens = []
        for run in _WORD.findall(_INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).lower()):
            tokens += [run[start:end] for start, end in segmented(run)] if UNSPACED.search(run) else [self._stem(run)]
        return tokens

    def scores(self, summary: str) -> dict[str, float]:
        """Each is an F1, averaged over the references."""
        scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], tokenizer=self)
        units = skip_units(self.tokenize(summary))
        each = [
            {name: score.fmeasure for name, score in scorer.score(reference, summary).items()}
            | {"rougeSU4": _f1(units, skip_units(self.tokenize(reference)))}
            for reference in self._references
        ]
        return {name: fmean(scores[name] for scores in each) for name in each[0]}


def _is_mostly_ascii(text: str) -> bool:
    letters = _LETTER.findall(text)
    return 2 * sum(map(str.isascii, letters)) >= len(letters)


def _f1(found: Counter[tuple[str, ...]], wanted: Counter[tuple[str, ...]]) -> float:
    return 2 * (found & wanted).total() / max(1, found.total() + wanted.total())

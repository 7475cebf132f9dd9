"""Which language a text is in."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

# Those for which there is a stemmer or a segmenter, and their neighbours, which would otherwise be taken for them.
LANGUAGES = (
    *("ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "et", "fa", "fi", "fr", "he", "hi", "hr", "hu", "id"),
    *("it", "ja", "ko", "lt", "nl", "no", "pl", "pt", "ro", "ru", "sk", "sl", "sr", "sv", "th", "tr", "uk", "vi", "zh"),
)

_SAMPLES, _SAMPLE_CHARACTERS = 10, 600
# About a tenth of the words in English prose, and words in no other language.
_ENGLISH = re.compile(r"\b(?:the|and|that|with|this|from|which|were|are|been|you|they|its|shall)\b")
_ENGLISH_SHARE = 0.06
_LETTER = re.compile(r"[^\W\d_]")
# How much likelier than English another language must be, as the logarithm that the model gives.
_MARGIN = 10


def detect_language(text: str) -> str:
    """An ISO 639-1 code. A text that gives too little to go on counts as English."""
    step = max(_SAMPLE_CHARACTERS, len(text) // _SAMPLES)
    sample = " ".join(text[start : start + _SAMPLE_CHARACTERS] for start in range(0, len(text), step)).lower()
    # The model takes a second and 100 MB to load, which plain English need not pay.
    words = max(len(sample.split()), len(_LETTER.findall(sample)) / 8)
    if len(_ENGLISH.findall(sample)) >= _ENGLISH_SHARE * words:
        return "en"
    scores = dict(_identifier().rank(" ".join(dict.fromkeys(sample.split()))))
    best = max(scores, key=scores.__getitem__)
    return str(best) if scores[best] - scores["en"] > _MARGIN else "en"


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(LANGUAGES)
    return identifier

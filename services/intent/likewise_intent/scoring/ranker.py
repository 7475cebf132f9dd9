"""From the classifier's scores to probabilities, by two models that were trained once, across many intents.

No feature names a word or a topic, and each is relative to the examples, so that it means the same in any domain.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel, FiniteFloat, ValidationError
from scipy.special import expit

from likewise_common.arrays import Floats
from likewise_common.errors import InvalidError
from likewise_intent.corpus.document import Document
from likewise_intent.scoring import weights
from likewise_intent.scoring.classifier import neighbours
from likewise_intent.scoring.lesson import Lesson
from likewise_intent.scoring.scales import ranks, standardized

# The confidence under which documents are said to lack the subject.
ABSENT_BELOW = 0.25
TERMS_WEIGHT = 0.7
SENTENCE_FEATURES = (
    *("logit", "gap", "rank", "late_rank", "neighbours", "passage", "region"),
    *("margin", "margin_nearby", "term_margin", "shortness", "scarcity"),
)
DOCUMENT_FEATURES = ("logit", "term_spread", "near_all", "near_one", "term_near_all", "scarcity")


@dataclass(frozen=True)
class Prediction:
    probabilities: Floats  # that the user would choose each sentence
    confidence: float  # that they would choose any


class _Logistic(BaseModel):
    coefficients: dict[str, FiniteFloat]
    intercept: FiniteFloat

    def probability(self, features: dict[str, Floats]) -> Floats:
        return np.asarray(expit(sum(w * features[name] for name, w in self.coefficients.items()) + self.intercept))


class _Weights(BaseModel):
    sentence: _Logistic
    document: _Logistic


class _File(BaseModel):
    weights: _Weights


class Ranker:
    def __init__(self, path: Path | None = None) -> None:
        """Takes `Settings.ranker`."""
        path = path or weights.FOLDER / "ranker.json"
        try:
            data = path.read_bytes()
            self._weights = _File.model_validate_json(data).weights
        except (OSError, ValidationError) as error:
            cause = error.strerror if isinstance(error, OSError) else "it is not what training.ranker writes"
            raise InvalidError(f"Cannot read the ranker {path}: {cause}. Check LIKEWISE_RANKER.") from error
        for model, known in ((self._weights.sentence, SENTENCE_FEATURES), (self._weights.document, DOCUMENT_FEATURES)):
            if model.coefficients.keys() != set(known):
                raise InvalidError(f"The ranker {path} has other features than this version. Train it again.")
        self.version = hashlib.sha256(data).hexdigest()[:12]

    def predict(self, lesson: Lesson, document: Document) -> Prediction:
        if lesson.classifier is None:  # every sentence of every example was chosen, so there is no contrast
            direction = lesson.centroid / (np.linalg.norm(lesson.centroid) or 1)
            probabilities = expit(10 * (document.embeddings.astype(np.float32) @ direction - 0.4))
            return Prediction(probabilities * (document.words > 0), float(probabilities.max()))
        of_sentences, of_document = features(lesson, document)
        probabilities = self._weights.sentence.probability(of_sentences) * (document.words > 0)
        return Prediction(probabilities, float(self._weights.document.probability(of_document)))


def features(lesson: Lesson, document: Document) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """Of each sentence, and of the document."""
    assert lesson.classifier
    terms, meaning = lesson.classifier.by_terms(document), lesson.classifier.by_meaning(document)
    scores = standardized(standardized(meaning.logit) + TERMS_WEIGHT * standardized(terms.logit))
    rank = np.log(ranks(scores) / lesson.lengths.mean())
    margin, term_margin = (side.to_each.max(axis=1) - side.to_rival for side in (meaning, terms))
    logit, scarcity = terms.logit + meaning.logit, np.asarray(1 / len(lesson.lengths))
    of_sentences = {
        "logit": logit,
        "gap": scores - scores.max(),
        "rank": rank,
        "late_rank": rank.clip(0),
        "neighbours": lesson.continuity * neighbours(scores),
        "passage": lesson.continuity * _smoothed(scores, 1.5),
        "region": _smoothed(scores, 6),
        "margin": margin,
        "margin_nearby": _smoothed(margin, 2),
        "term_margin": term_margin,
        "shortness": (lesson.log_words - np.log1p(document.words)).clip(0),
        "scarcity": scarcity,
    }
    # Standardizing makes some sentence of every document look good, so the document is judged by raw scores.
    of_document = {
        "logit": logit.max(),
        "term_spread": terms.logit.std(),
        "near_all": meaning.to_each.mean(axis=1).max(),
        "near_one": meaning.to_each.max(),
        "term_near_all": terms.to_each[logit.argmax()].mean(),
        "scarcity": scarcity,
    }
    return of_sentences, of_document


def _smoothed(values: Floats, reach: float) -> Floats:
    """The mean of the values around each, at weights that halve every `reach` sentences."""
    steps = int(4 * reach)
    kernel = 0.5 ** (np.abs(np.arange(-steps, steps + 1)) / reach)
    kernel[steps] = 0
    return np.asarray(np.convolve(values, kernel / kernel.sum())[steps : steps + len(values)])

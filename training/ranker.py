"""Train the second-stage ranker, and say how it does on intents and a domain that it has not seen.

python -m training.ranker DATA [FOLDS], where DATA holds subsume/ and cuad/. Into the folder FOLDS go the weights for
LIKEWISE_RANKER that lack one fold's intents or one data set, and folds.json, which lists each fold's intents.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from likewise_common.arrays import Floats, Integers
from likewise_intent.corpus.document import Document, Example
from likewise_intent.scoring.length import predicted_length
from likewise_intent.scoring.lesson import Lesson
from likewise_intent.scoring.ranker import DOCUMENT_FEATURES, SENTENCE_FEATURES, features
from training import data

CREDITS = {
    "subsume": "SubSumE (Yadav et al. 2021), labelled by Mechanical Turk workers, CC BY 4.0",
    "cuad": "CUAD (The Atticus Project), labelled by law students and reviewed by attorneys, CC BY 4.0",
}
FOLDS = 5
SHOTS = (1, 3, 5)
# Of the sentences that rank far down, one in this many is kept, and counts that many times.
THINNING = 30


@dataclass(frozen=True)
class Case:
    """One document under one lesson."""

    data_set: str
    intent: str
    task: int
    lesson: Lesson
    wanted: Integers
    of_sentences: Floats
    of_document: Floats
    words: Integers
    is_made_up: bool = False


def cases(name: str, folder: Path) -> Iterator[Case]:
    documents, tasks = data.load(folder / name)
    chosen_by_anyone: dict[tuple[str, str], set[int]] = {}
    for task in tasks:
        for id_, indexes in (task["examples"] | task["targets"]).items():
            chosen_by_anyone.setdefault((task["intent"], id_), set()).update(indexes)
    for task in tasks:
        examples = [Example(documents[id_], np.array(indexes)) for id_, indexes in task["examples"].items()]
        targets = [(documents[id_], wanted) for id_, wanted in task["targets"].items()]
        targets += [(documents[id_], []) for id_ in task["absent"]]
        for shots in SHOTS:
            lesson = Lesson(examples[:shots])
            made = [_case(name, task, lesson, document, wanted) for document, wanted in targets]
            yield from made
            # Where no document lacks the subject, some are made to: by cutting all that anyone chose, or might.
            for case, (document, _) in zip(made, targets, strict=True) if not task["absent"] else ():
                likely = np.argsort(-case.of_sentences[:, 0])[: 3 * len(case.wanted)].tolist()
                rest = np.setdiff1d(np.arange(len(document)), [*chosen_by_anyone[task["intent"], document.id], *likely])
                yield replace(_case(name, task, lesson, _part(document, rest), []), is_made_up=True)


def _case(name: str, task: dict[str, Any], lesson: Lesson, document: Document, wanted: list[int]) -> Case:
    of_sentences, of_document = features(lesson, document)
    columns = np.column_stack(np.broadcast_arrays(*(of_sentences[name] for name in SENTENCE_FEATURES)))
    row = np.array([of_document[name] for name in DOCUMENT_FEATURES])
    return Case(name, task["intent"], task["id"], lesson, np.array(wanted, int), columns, row, document.words)


def _part(document: Document, rows: Integers) -> Document:
    parts = {name: getattr(document, name)[rows] for name in ("words", "embeddings", "term_counts")}
    return replace(document, sentences=[document.sentences[row] for row in rows], **parts)


def fit(training: Sequence[Case]) -> dict[str, Any]:
    return {"sentence": _sentence_model(training), "document": _document_model(training)}


def _sentence_model(training: Sequence[Case]) -> dict[str, Any]:
    # A data set with long summaries must not drown out one with short ones.
    chosen = {name: sum(len(case.wanted) for case in training if case.data_set == name) for name in CREDITS}
    columns, labels, weights = [], [], []
    for case in (case for case in training if not case.is_made_up):
        order = np.argsort(case.of_sentences[:, SENTENCE_FEATURES.index("rank")])
        top = 4 * case.lesson.length + 8
        rows = np.append(order[:top], order[top::THINNING])
        columns.append(case.of_sentences[rows])
        labels.append(np.isin(rows, case.wanted))
        weights.append(np.where(np.arange(len(rows)) < top, 1, THINNING) * 100 / np.sqrt(chosen[case.data_set]))
    model = LogisticRegression(solver="newton-cholesky")
    model.fit(np.vstack(columns), np.concatenate(labels), np.concatenate(weights))
    return _named(SENTENCE_FEATURES, model.coef_[0], model.intercept_[0])


def _document_model(training: Sequence[Case]) -> dict[str, Any]:
    """First what tells two documents apart under the same examples, and then what probability that score means."""
    columns = np.array([case.of_document for case in training])
    holds = np.array([len(case.wanted) > 0 for case in training])
    by_lesson: dict[int, list[int]] = {}
    has_real_absences = any(not len(case.wanted) and not case.is_made_up for case in training)
    for place, case in enumerate(training):
        if not (case.is_made_up and has_real_absences):
            by_lesson.setdefault(id(case.lesson), []).append(place)
    pairs = np.array([(a, b) for own in by_lesson.values() for a in own for b in own if holds[a] != holds[b]])
    scales = columns.std(axis=0)
    differences = (columns[pairs[:, 0]] - columns[pairs[:, 1]]) / scales
    direction = LogisticRegression(C=0.1, fit_intercept=False).fit(differences, holds[pairs[:, 0]]).coef_[0] / scales

    axes = np.column_stack([direction, np.array(DOCUMENT_FEATURES) == "scarcity"])
    calibration = LogisticRegression().fit(columns @ axes, holds)
    return _named(DOCUMENT_FEATURES, axes @ calibration.coef_[0], calibration.intercept_[0])


def _named(names: Sequence[str], coefficients: Floats, intercept: float) -> dict[str, Any]:
    return {"coefficients": dict(zip(names, coefficients.tolist(), strict=True)), "intercept": intercept}


def judged(model: dict[str, Any], case: Case) -> tuple[float, float]:
    """Sentence F1, and confidence."""

    def probability(part: str, values: Floats) -> Floats:
        return np.asarray(expit(values @ list(model[part]["coefficients"].values()) + model[part]["intercept"]))

    probabilities = probability("sentence", case.of_sentences)
    chosen = np.argsort(-probabilities)[: predicted_length(case.lesson, probabilities, case.words)]
    f1 = 2 * np.isin(chosen, case.wanted).sum() / (len(chosen) + len(case.wanted))
    return float(f1), float(probability("document", case.of_document))


def report(title: str, results: Sequence[tuple[Case, tuple[float, float]]]) -> None:
    for name in CREDITS:
        for shots in (5, 1):
            own = [
                (case, *scores)
                for case, scores in results
                if (case.data_set, len(case.lesson.lengths)) == (name, shots)
            ]
            present, absent = (
                [(c.task, p) for c, _, p in own if bool(len(c.wanted)) == holds] for holds in (True, False)
            )
            f1 = np.mean([f1 for case, f1, _ in own if len(case.wanted)])
            auc = np.mean([p > q for task, p in present for other, q in absent if task == other])
            # Over five bins, how far confidence is from the share of documents that have the subject.
            confidence, holds = np.array([(p, len(case.wanted) > 0) for case, _, p in own]).T
            error = np.abs(np.bincount((confidence * 4.999).astype(int), confidence - holds)).sum() / len(own)
            print(
                f"{title}, {name}, {shots} examples: F1 {f1:.1%}, absent AUC {auc:.1%}, calibration error {error:.3f}"
            )


def main(everything: list[Case], folds: Path | None) -> None:
    data.save(data.shipped("ranker"), "; ".join(CREDITS.values()), fit(everything))
    intents = {name: sorted({case.intent for case in everything if case.data_set == name}) for name in CREDITS}
    left_out = {f"fold-{n}": {name: own[n::FOLDS] for name, own in intents.items()} for n in range(FOLDS)}
    left_out |= {f"without-{name}": {name: own} for name, own in intents.items()}
    results: dict[str, list[tuple[Case, tuple[float, float]]]] = {"fold": [], "without": []}
    for title, held in left_out.items():
        model = fit([case for case in everything if case.intent not in held.get(case.data_set, ())])
        tested = [case for case in everything if case.intent in held.get(case.data_set, ())]
        results[title.partition("-")[0]] += [(case, judged(model, case)) for case in tested]
        if folds:
            folds.mkdir(parents=True, exist_ok=True)
            data.save(folds / f"{title}.json", f"As the shipped weights, less {held}", model)
    if folds:
        (folds / "folds.json").write_text(json.dumps(left_out, indent=2), "utf-8")
    report("Unseen intents", results["fold"])
    report("Unseen domain", results["without"])


if __name__ == "__main__":
    all_cases = [case for name in CREDITS for case in cases(name, Path(sys.argv[1]))]
    main(all_cases, Path(sys.argv[2]) if sys.argv[2:] else None)

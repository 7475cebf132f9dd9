"""Train the model of whether a text of a few sentences, such as a row, answers a query.

python -m training.short_texts DATA, where DATA holds xquad-en/, subsume/, cuad/ and opinosis/. It prints how each
source fares. Nothing is trained on Opinosis.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from likewise_intent.scoring import answer, general, weights
from training import data
from training.answered import Read, figures, read

CREDIT = (
    "XQuAD (Artetxe et al. 2020), CC BY-SA 4.0; CUAD (The Atticus Project), CC BY 4.0; "
    "SubSumE (Yadav et al. 2021), CC BY 4.0"
)
TRAINED_ON = ("xquad-en", "subsume", "cuad")
ANSWERED_WEIGHT = 2  # to call an answered one absent is the worse error
_QUESTIONS_PER_SOURCE = 300

Case = tuple[str, Sequence[str], str, bool]  # its source, sentences and query, and whether it is answered

draw = random.Random(0)


def cases(folder: Path) -> Iterator[Case]:
    def excerpt(sentences: Sequence[str], start: int) -> Sequence[str]:
        return sentences[start : start + draw.randint(1, answer.SHORT_SENTENCES)]

    documents, tasks = data.load(folder / "xquad-en")
    for task in [task for task in tasks if task["answers"]][::2]:
        own = documents[task["documents"][0]]
        other = draw.choice([document for document in documents.values() if document is not own])
        yield "xquad-en", excerpt(own.sentences, task["answers"][0]), task["query"], True
        yield "xquad-en", excerpt(other.sentences, draw.randrange(len(other))), task["query"], False

    for source in ("subsume", "cuad"):
        documents, tasks = data.load(folder / source)
        for task in 2 * tasks:
            id_, rows = draw.choice(list(task["targets"].items()))
            sentences = documents[id_].sentences
            yield source, excerpt(sentences, draw.choice(rows)), task["intent"], True
            clear = [n for n in range(len(sentences)) if not any(0 <= row - n < answer.SHORT_SENTENCES for row in rows)]
            if clear:
                yield source, excerpt(sentences, draw.choice(clear)), task["intent"], False

    # A topic's id starts with what its sentences are about, as in battery-life_ipod.
    documents, tasks = data.load(folder / "opinosis")
    for task in 4 * tasks:
        subject = task["documents"][0].partition("_")[0]
        query = draw.choice(["How is the {}?", "Is the {} good?", "{}"]).format(subject.replace("-", " "))
        others = [id_ for id_ in documents if subject not in id_]
        for ids, is_answered in ((task["documents"], True), (others, False)):
            yield "opinosis", [draw.choice(documents[draw.choice(ids)].sentences)], query, is_answered


def fit(reads: list[Read]) -> dict[str, float]:
    rows = [answer.short_evidence(own.query, own.shortlist, own.logits) for own in reads]
    groups = [(own.source, own.is_answered) for own in reads]
    sizes = Counter(groups)
    shares = [_QUESTIONS_PER_SOURCE * (ANSWERED_WEIGHT if yes else 1) / sizes[source, yes] for source, yes in groups]
    model = LogisticRegression(C=10, fit_intercept=False, max_iter=1000)
    model.fit([list(row.values()) for row in rows], [own.is_answered for own in reads], shares)
    return dict(zip(rows[0], model.coef_[0].tolist(), strict=True))


def main(folder: Path) -> None:
    asked = [(source, sentences, data.query(query), yes) for source, sentences, query, yes in cases(folder)]
    reads = [
        read(source, data.analyzed(str(n), list(sentences)), query, yes)
        for n, (source, sentences, query, yes) in enumerate(asked)
        if not general.kind_of_question(query)
    ]
    data.save(data.shipped("short_texts"), CREDIT, fit([own for own in reads if own.source in TRAINED_ON]))
    for source in (*TRAINED_ON, "opinosis"):
        own = [one for one in reads if one.source == source]
        sure = [answer.confidence(one.query, one.shortlist, one.logits, weights.shipped("answered")) for one in own]
        print(source, figures(np.array(sure), np.array([one.is_answered for one in own])))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

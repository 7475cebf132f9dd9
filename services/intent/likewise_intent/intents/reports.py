"""How far an intent can be trusted, and which document would teach it most."""

import numpy as np

from likewise.v1 import intent_pb2 as pb
from likewise.v1.types_pb2 import CollectionRef
from likewise_intent.corpus.document import Document
from likewise_intent.corpus.library import Library
from likewise_intent.intents.learner import Learner
from likewise_intent.scoring.length import expected_f1, predicted_length
from likewise_intent.scoring.lesson import Lesson
from likewise_intent.scoring.ranker import ABSENT_BELOW, Ranker

# Each example means learning once more, and each candidate means waiting for its analysis.
MAX_EXAMPLES = 20
MAX_CANDIDATES = 50


class Reporter:
    def __init__(self, library: Library, learner: Learner, ranker: Ranker) -> None:
        self._library = library
        self._learner = learner
        self._ranker = ranker

    def report(self, collection: CollectionRef, intent: pb.Intent) -> pb.Report:
        version, examples = self._library.topic_model(collection, intent.topic_model).version, list(intent.examples)
        lesson = self._learner.lesson(collection, examples, version)
        report = pb.Report()
        for example in examples[-MAX_EXAMPLES:]:
            others = [other for other in examples if other.document != example.document]
            if without := self._learner.lesson(collection, others, version):
                (document,) = self._library.load(
                    collection, self._library.find(collection, [example.document]), version
                )
                report.examples.append(self._agreement(without, document, set(example.sentences)))

        used = {example.document for example in examples}
        entries = [entry for entry in self._library.entries(collection) if entry.id not in used]
        entries = entries[:: 1 + max(0, len(entries) - 1) // MAX_CANDIDATES]
        if entries and lesson:
            doubts = [self._doubt(lesson, self._library.load(collection, [entry], version)[0]) for entry in entries]
            report.next_document = entries[int(np.argmax(doubts))].id
        elif entries:
            report.next_document = entries[0].id
        return report

    def _agreement(self, lesson: Lesson, document: Document, wanted: set[int]) -> pb.Report.Agreement:
        prediction = self._ranker.predict(lesson, document)
        if not wanted:
            precision = recall = float(prediction.confidence < ABSENT_BELOW)
        else:
            length = predicted_length(lesson, prediction.probabilities, document.words)
            chosen = np.argsort(-prediction.probabilities, kind="stable")[:length].tolist()
            right = len(wanted.intersection(chosen))
            precision, recall = right / len(chosen), right / len(wanted)
        f1 = 2 * precision * recall / (precision + recall or 1)
        return pb.Report.Agreement(document=document.id, precision=precision, recall=recall, f1=f1)

    def _doubt(self, lesson: Lesson, document: Document) -> float:
        """The chance that the document has something to show, times how much of it the summary would get wrong."""
        prediction = self._ranker.predict(lesson, document)
        return prediction.confidence * (1 - float(expected_f1(prediction.probabilities, document.words).max()))

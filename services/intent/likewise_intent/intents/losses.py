"""What becomes of an intent's examples and verdicts when their document is deleted or replaced."""

from collections import defaultdict
from collections.abc import Sequence, Set

from likewise.v1 import intent_pb2 as pb
from likewise_common.homes import is_saved


def documents(intent: pb.Intent) -> set[str]:
    """Those that it depends on. A saved intent's verdicts hold their own text."""
    rated = [] if is_saved(intent.home) else [verdict.document for verdict in intent.feedback if verdict.document]
    return {*(example.document for example in intent.examples), *rated}


def drop_examples(intent: pb.Intent, gone: Set[str]) -> None:
    lost = [example.document for example in intent.examples if example.document in gone]
    kept = [example for example in intent.examples if example.document not in gone]
    del intent.examples[:]
    intent.examples.extend(kept)
    intent.missing_examples.extend(lost)
    intent.warnings.extend(
        f"The example of {id_} went when that document was deleted or replaced. The intent goes on without it."
        for id_ in lost
    )


def drop_verdicts(intent: pb.Intent, gone: Set[str]) -> None:
    kept = [verdict for verdict in intent.feedback if verdict.document not in gone]
    del intent.feedback[:]
    intent.feedback.extend(kept)


class Replacement:
    """Where a replaced document's sentences are in the one that took its place."""

    def __init__(self, old_id: str, old: Sequence[str], new_id: str, new: Sequence[str]) -> None:
        self._old_id, self._new_id = old_id, new_id
        before, after = _places(old), _places(new)
        # A sentence that stands several times keeps its place among its repeats, as far as there are so many.
        self._moved = {
            index: after[text][min(repeat, len(after[text]) - 1)]
            for text, indexes in before.items()
            if text in after
            for repeat, index in enumerate(indexes)
        }
        self._has_news = not after.keys() <= before.keys()

    def carry_over(self, intent: pb.Intent) -> None:
        """What cannot be carried over is left on the old document, and so is dropped with it."""
        for verdict in intent.feedback:
            if verdict.document == self._old_id and verdict.index in self._moved:
                verdict.document, verdict.index = self._new_id, self._moved[verdict.index]
        examples = {example.document: example for example in intent.examples}
        if (example := examples.get(self._old_id)) is None or self._new_id in examples:
            return
        found = [self._moved[index] for index in example.sentences if index in self._moved]
        # "Nothing here" was said of the old text, and may be untrue of a sentence that is new.
        if found or not (example.sentences or self._has_news):
            if lost := len(example.sentences) - len(found):
                intent.warnings.append(
                    f"The example of {self._new_id} has lost {lost} of its {len(example.sentences)} sentences, "
                    "which changed or went when the document was replaced. Check it."
                )
            example.document = self._new_id
            example.sentences[:] = sorted(set(found))


def _places(sentences: Sequence[str]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for index, sentence in enumerate(sentences):
        places[" ".join(sentence.split())].append(index)
    return dict(places)

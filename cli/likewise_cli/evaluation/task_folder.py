"""Reading a task folder: documents.jsonl and tasks.jsonl."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from likewise import Client
from likewise_cli.console import progress_bars
from likewise_cli.evaluation.tasks import Case, Exam, Task
from likewise_cli.workflows.collection import Collection
from likewise_common.errors import InvalidError, quoted
from likewise_ingest.formats.decoding import decode
from likewise_ingest.refusal import Refusal

DOCUMENTS, TASKS = "documents.jsonl", "tasks.jsonl"
DEFAULT_SHOTS = 5


class _Line(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _DocumentLine(_Line):
    id: str
    sentences: list[str] = Field(min_length=1)


class _TaskLine(_Line):
    intent: str | None = None
    examples: dict[str, list[int]] = {}
    targets: dict[str, list[int]] = {}
    absent: list[str] = []
    documents: list[str] = []
    references: list[str] = []
    query: str | None = None
    answers: list[int] | None = None
    max_words: PositiveInt | None = None


Line = TypeVar("Line", bound=_Line)


@dataclass(frozen=True)
class TaskFolder:
    sentences: Mapping[str, Sequence[str]]
    tasks: Sequence[Task]

    def upload(self, client: Client) -> Exam:
        """All the documents go in, whichever tasks were picked, so that a task's score does not depend on the pick."""
        collection = Collection(client, json.dumps(sorted(self.sentences.items())).encode())
        if missing := [name for name in self.sentences if name not in collection.ids]:
            with progress_bars("Reading") as bars:
                for done, name in enumerate(missing, 1):
                    collection.note(collection.send(name, sentences=self.sentences[name]))
                    bars.show("Reading", done / len(missing))
        return Exam(collection, self.sentences, self.tasks)


def read_task_folder(
    folder: Path, shots: int = DEFAULT_SHOTS, every: int = 1, intents: Sequence[str] = ()
) -> TaskFolder:
    sentences: dict[str, Sequence[str]] = {}
    for place, document in _lines(folder / DOCUMENTS, _DocumentLine):
        if document.id in sentences:
            raise InvalidError(f"{place}: an earlier document has the id {quoted(document.id)} too. Rename one.")
        sentences[document.id] = document.sentences
    tasks = []
    for place, line in _lines(folder / TASKS, _TaskLine):
        _check(place, line, sentences)
        if not intents or any(text in (line.intent or "") for text in intents):
            tasks.append(_task(line, sentences, shots))
    if not tasks:
        whose = f" whose intent holds {' or '.join(map(quoted, intents))}" if intents else ""
        raise InvalidError(f"{folder / TASKS} has no task{whose}.")
    return TaskFolder(sentences, tasks[::every])


def _lines(path: Path, model: type[Line]) -> Iterator[tuple[str, Line]]:
    """Each with its place, for messages."""
    try:
        text = decode(path.read_bytes())
    except Refusal as refusal:
        raise refusal.of(str(path)) from None
    for number, line in enumerate(text.split("\n"), 1):
        place = f"{path}, line {number}"
        try:
            if line.strip():
                yield place, model.model_validate_json(line)
        except ValidationError as error:
            first = error.errors()[0]
            field = f", {'.'.join(map(str, first['loc']))}" if first["loc"] else ""
            raise InvalidError(f"{place}{field}: {first['msg']}.") from None


def _check(place: str, line: _TaskLine, sentences: Mapping[str, Sequence[str]]) -> None:
    kinds = [bool(line.targets), bool(line.references), line.answers is not None]
    if sum(kinds) != 1 or bool(line.targets) == bool(line.documents):
        raise InvalidError(f"{place}: a task needs either `targets`, or `documents` with `references` or `answers`.")
    answers = [] if line.answers is None else [(line.documents[0], line.answers)]
    if answers and (len(line.documents) > 1 or not line.query or line.examples or line.absent):
        raise InvalidError(f"{place}: `answers` go with a `query` and one document, and no `examples` or `absent`.")
    for name in [*line.examples, *line.targets, *line.absent, *line.documents]:
        if name not in sentences:
            raise InvalidError(f"{place}: there is no document {quoted(name)} in {DOCUMENTS}.")
    for name, indexes in [*line.examples.items(), *line.targets.items(), *answers]:
        if not all(0 <= index < len(sentences[name]) for index in indexes):
            raise InvalidError(f"{place}: the sentences of {quoted(name)} run from 0 to {len(sentences[name]) - 1}.")
    for name, indexes in line.targets.items():
        if name in line.examples:
            raise InvalidError(f"{place}: the target {quoted(name)} is an example too, which gives the answer away.")
        if not indexes:
            raise InvalidError(f"{place}: the target {quoted(name)} has no sentences. List it under `absent`.")
    if not all(any(map(str.isalnum, reference)) for reference in line.references):
        raise InvalidError(f"{place}: a reference has no words.")


def _task(line: _TaskLine, sentences: Mapping[str, Sequence[str]], shots: int) -> Task:
    options: dict[str, Any] = line.model_dump(include={"query", "max_words"}, exclude_none=True)

    def marked(name: str, indexes: Sequence[int]) -> Case:
        references = (" ".join(sentences[name][index] for index in indexes),) if indexes else ()
        return Case((name,), references, frozenset(indexes), options)

    if line.answers is not None:
        return Task([marked(line.documents[0], line.answers)], is_question=True)
    cases = [marked(name, indexes) for name, indexes in line.targets.items()]
    cases = cases or [Case(tuple(dict.fromkeys(line.documents)), tuple(line.references), None, options)]
    return Task(cases, dict(list(line.examples.items())[:shots]), line.absent)

"""Summaries of texts, by calls that store nothing."""

from collections.abc import Generator, Mapping
from itertools import chain
from typing import Any

from pydantic_core import from_json

from likewise import Client
from likewise.calls import Call
from likewise.errors import error_from
from likewise_cli.console import progress_bars, warn
from likewise_common.errors import InvalidError, LikewiseError, TooLargeError, quoted
from likewise_common.platform.background import ahead
from likewise_common.platform.batches import batched

# A call takes a few seconds at most, even with a query.
_CALL_TEXTS, _CALL_CHARACTERS = 250, 100_000


def summaries_of(
    client: Client, texts: Mapping[str, str], together: bool, asked: Mapping[str, Any], failures: dict[str, str]
) -> Generator[dict[str, Any], None, None]:
    """In order. One bad text among others fails alone, and is noted in `failures`."""

    def posted(path: str, **body: object) -> Any:
        """As plain JSON, which the client's models would only take apart and put together again."""
        return from_json(client.http.request(**Call("POST", path, body={**body, **asked}).arguments()).content)

    def call(names: list[str]) -> list[dict[str, Any] | LikewiseError]:
        if len(names) > 1:
            results = posted("/v1/summarize/each", texts=[texts[name] for name in names])["results"]
            return [own["summary"] or error_from(own["error"]) for own in results]
        try:
            return [posted("/v1/summarize", text=texts[names[0]])]
        except (InvalidError, TooLargeError) as error:
            return [error]

    if together:
        yield _of_all(posted("/v1/summarize", texts=list(texts.values())), list(texts))
        return
    # The first goes alone, so that it shows at once.
    (first, *others), done, failed = texts, 0, 0
    calls = chain([[first]], batched(others, _CALL_TEXTS, _CALL_CHARACTERS, lambda name: len(texts[name])))
    with progress_bars("Summarizing") as bars:
        for names, outcomes in ahead(call, calls):
            bars.show("Summarizing", done / len(texts))
            made, done = outcomes.result(), done + len(names)
            with bars.hidden():
                for name, outcome in zip(names, made, strict=True):
                    if isinstance(outcome, dict):
                        yield _of_one(outcome, name)
                    elif (failed := failed + 1) == len(texts) or not isinstance(outcome, InvalidError | TooLargeError):
                        raise outcome
                    else:
                        failures[name] = str(outcome)
    for name in filter(texts.__contains__, failures):
        warn(f"Text {quoted(name)}: {failures[name]}")


def _of_all(summary: dict[str, Any], names: list[str]) -> dict[str, Any]:
    for sentence in summary["sentences"]:
        sentence["document_name"] = names[int(sentence["document"])]
    return {"documents": names, **summary}


def _of_one(summary: dict[str, Any], name: str) -> dict[str, Any]:
    """The server knows every text by one id, so its name stands in for that."""
    for sentence in summary["sentences"]:
        sentence["document"] = sentence["document_name"] = name
    for holder in (*summary["concepts"], *summary["evidence"]):
        for span in holder["spans"]:
            span["document"] = name
    return {"documents": [name], **summary}

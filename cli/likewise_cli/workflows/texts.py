"""Summaries of texts, by calls that store nothing."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from likewise import Client, types
from likewise.errors import error_from
from likewise_cli.console import progress_bars, warn
from likewise_common.errors import InvalidError, LikewiseError, TooLargeError, quoted
from likewise_common.platform.background import ahead
from likewise_common.platform.batches import batched

# A call takes a few seconds at most, even with a query.
_CALL_TEXTS, _CALL_CHARACTERS = 250, 100_000


def summaries_of(
    client: Client, texts: Mapping[str, str], together: bool, asked: Mapping[str, Any], failures: dict[str, str]
) -> Iterator[dict[str, Any]]:
    """In order. One bad text among others fails alone, and is noted in `failures`."""
    if together:
        yield _named(client.summarize_text(texts=list(texts.values()), **asked), list(texts))
        return

    def call(names: list[str]) -> list[types.Summary | LikewiseError]:
        if len(names) > 1:
            results = client.summarize_each(texts=[texts[name] for name in names], **asked).results
            return [own.summary or error_from(own.model_dump()["error"]) for own in results]
        try:
            return [client.summarize_text(text=texts[names[0]], **asked)]
        except (InvalidError, TooLargeError) as error:
            return [error]

    # The first goes alone, so that it shows at once.
    (first, *others), done, failed = texts, 0, 0
    calls = chain([[first]], batched(others, _CALL_TEXTS, _CALL_CHARACTERS, lambda name: len(texts[name])))
    with progress_bars("Summarizing") as bars:
        for names, outcomes in ahead(call, calls):
            bars.show("Summarizing", done / len(texts))
            made, done = outcomes.result(), done + len(names)
            with bars.hidden():
                for name, outcome in zip(names, made, strict=True):
                    if isinstance(outcome, types.Summary):
                        yield _named(outcome, [name])
                    elif (failed := failed + 1) == len(texts) or not isinstance(outcome, InvalidError | TooLargeError):
                        raise outcome
                    else:
                        failures[name] = str(outcome)
    for name in filter(texts.__contains__, failures):
        warn(f"Text {quoted(name)}: {failures[name]}")


def _named(summary: types.Summary, names: list[str]) -> dict[str, Any]:
    plain = summary.model_dump()
    for sentence in plain["sentences"]:
        sentence["document_name"] = names[int(sentence["document"]) if len(names) > 1 else 0]
    return {"documents": names, **plain}

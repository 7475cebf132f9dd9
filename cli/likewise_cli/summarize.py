"""`likewise summarize`: a private embedded server, driven through its REST API."""

import hashlib
import io
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
from pydantic import SecretStr

from likewise_cli import formats
from likewise_cli.console import progress_bar, warn
from likewise_cli.embedded import run_embedded
from likewise_cli.files import Job, read_bytes, read_text
from likewise_cli.matching import match
from likewise_common.errors import BY_HTTP_STATUS, InvalidError, LikewiseError, TooLargeError, UnavailableError, quoted
from likewise_common.settings import Settings
from likewise_gateway.keys import new_key
from likewise_intent.methods import method_named

# Each set of files has a collection of its own, so that its summaries do not depend on earlier runs.
# Analysis is shared between them, and the oldest are deleted.
COLLECTION_PREFIX = "likewise summarize "
KEPT_COLLECTIONS = 8


def run(job: Job, options: Mapping[str, Any], together: bool, format_: formats.Format, data_dir: Path) -> bool:
    """Write the summaries to standard output. False if some document had to be left out."""
    method_named(options["method"])  # refuse a mistake before the wait
    contents = {}
    for name, path in job.documents.items():
        with _skipping_bad_input(alone=len(job.documents) == 1):
            contents[name] = read_bytes(path)
    key = new_key()
    with (
        run_embedded(Settings(data_dir=data_dir, api_key=SecretStr(key))) as url,
        httpx.Client(base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=None, trust_env=False) as http,
    ):
        collection = _Collection(http, COLLECTION_PREFIX + _digest(contents))
        ids = collection.upload(contents)
        examples = collection.examples(job.examples, ids)
        names = [name for name in ids if name not in job.examples]
        if not names:
            raise InvalidError("There is no document left to summarize. Name a readable one that has no example.")
        collection.wait_until_ready()
        request = {**options, "intent": collection.intent(examples), "paql": job.paql}
        groups = [names] if together else [[name] for name in names]
        summaries = []
        with progress_bar("Summarizing") as show:
            for group in groups:
                summary = collection.call("POST", "/summaries", json=request | {"documents": [ids[n] for n in group]})
                summaries.append({"documents": group, **summary})
                show(len(summaries) / len(groups))
        collection.delete_old_collections()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a redirected stream may default to one that lacks the text's letters
    formats.write(summaries, format_, sys.stdout)
    sys.stdout.flush()  # so that a full disk is reported
    return len(ids) == len(job.documents)


class _Collection:
    def __init__(self, http: httpx.Client, name: str) -> None:
        self._http = http
        self._path = "/v1/collections"
        earlier = [c for c in self.call("GET", "")["collections"] if c["name"].startswith(COLLECTION_PREFIX)]
        self._others = [c["id"] for c in earlier if c["name"] != name]
        found = next((c for c in earlier if c["name"] == name), None) or self.call("POST", "", json={"name": name})
        self._path += f"/{found['id']}"

    def call(self, method: str, path: str, **arguments: Any) -> Any:
        reply = self._http.request(method, self._path + path, **arguments)
        if reply.is_error:
            raise BY_HTTP_STATUS.get(reply.status_code, LikewiseError)(reply.json()["detail"])
        return reply.json()

    def upload(self, contents: Mapping[str, bytes]) -> dict[str, str]:
        """The ids of the documents that could be read, by name."""
        ids = {}
        with progress_bar("Reading") as show:
            for done, (name, data) in enumerate(contents.items(), 1):
                with _skipping_bad_input(alone=len(contents) == 1):
                    ids[name] = self.call("POST", "/documents", files={"file": data}, data={"name": name})["id"]
                show(done / len(contents))
        return ids

    def examples(self, files: Mapping[str, Path], ids: Mapping[str, str]) -> list[dict[str, Any]]:
        examples = []
        for name, file in files.items():
            if name not in ids:
                raise InvalidError(
                    f"The document of the example {file} could not be read. Mend it, or drop the example."
                )
            document = self.call("GET", f"/documents/{ids[name]}")
            parts = sorted(document["sentences"] + document["headings"], key=lambda part: part["start"])
            sentences, misses = match(read_text(file), [(part["text"], part.get("index")) for part in parts])
            for miss in misses:
                found = f"matches {miss.places} places in" if miss.places else "matches no sentence of"
                warn(f"{file}, line {miss.line}: {quoted(miss.text)} {found} {name}, and is skipped.")
            if sentences:
                examples.append({"document": ids[name], "sentences": sentences})
            else:
                warn(f"{file} selects no sentence of {name}, and is skipped.")
        if files and not examples:
            raise InvalidError("No example selects a sentence. Paste sentences from each document into its example.")
        return examples

    def wait_until_ready(self) -> None:
        with progress_bar("Analyzing") as show:
            while (collection := self.call("GET", ""))["state"] == "analyzing":
                show(collection["progress"])
                time.sleep(0.25)
            if collection["state"] == "failed":
                raise UnavailableError(collection["reason"])

    def intent(self, examples: list[dict[str, Any]]) -> str:
        """An earlier run's if the examples are the same, so that the output is too."""
        same = (intent for intent in self.call("GET", "/intents")["intents"] if intent["examples"] == examples)
        return str((next(same, None) or self.call("POST", "/intents", json={"examples": examples}))["id"])

    def delete_old_collections(self) -> None:
        for id_ in self._others[: 1 - KEPT_COLLECTIONS]:
            self._http.delete(f"/v1/collections/{id_}")


@contextmanager
def _skipping_bad_input(alone: bool) -> Iterator[None]:
    """One bad file among others is named, and the others go through."""
    try:
        yield
    except (InvalidError, TooLargeError) as error:
        if alone:
            raise
        warn(str(error), "error")


def _digest(contents: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, data in sorted(contents.items()):
        digest.update(hashlib.sha256(data).digest() + name.encode() + b"\0")
    return digest.hexdigest()[:32]

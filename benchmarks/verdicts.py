"""What 5,000 verdicts store when they are sent one at a time, and whether earlier revisions read back.

python -m benchmarks.verdicts DATA embedded|deployed [--all], where DATA holds subsume/.

Each reply holds all the verdicts so far, so --all takes 20 processor minutes. Without it, the last 50 of every 500 are
sent one at a time and the rest together, and what those 50s store is multiplied by ten.
"""

import argparse
import hashlib
import json
import sqlite3
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from uuid import uuid4

import httpx
import psycopg

from benchmarks.measuring import read_lines
from harness.deployment import Deployment
from harness.support import KEY, Collection, client, ok, server_process

VERDICTS = 5_000
MOST_MB = 10
_STAGE = 500
_SAMPLE = 50  # of a stage
_READ_BACK_EVERY = 10
_SENTENCES = 100  # in a document
_TABLES = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE relname ~ '^(intent|gateway)'"

Server = tuple[str, Callable[[], int]]  # its URL, and the bytes of intent's and the gateway's tables, with indexes


@contextmanager
def embedded(folder: Path) -> Iterator[Server]:
    def size(service: str) -> int:
        with closing(sqlite3.connect(folder / f"{service}.sqlite")) as database:
            pages = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
            return int(pages.fetchone()[0])

    with server_process(folder, LIKEWISE_API_KEY=KEY) as (_, url):
        yield url, lambda: size("intent") + size("gateway")


@contextmanager
def deployed(folder: Path) -> Iterator[Server]:
    with Deployment(folder, worker=0) as deployment, psycopg.connect(deployment.postgres.url, autocommit=True) as own:
        yield deployment.url, lambda: int(own.execute(_TABLES).fetchall()[0][0])


def measure(data: Path, singly: int, url: str, on_disk: Callable[[], int]) -> dict[str, float]:
    """`singly` says how many of each stage are sent one at a time."""

    def sizes() -> Counter[str]:
        counted = ok(http.get("/v1/usage"))["sizes"]
        return Counter(disk_mb=on_disk(), usage_mb=counted["intents"] + counted["replies"])

    def rate(*numbers: int) -> httpx.Response:
        rated = [{"document": documents[number // _SENTENCES], "index": number % _SENTENCES} for number in numbers]
        body = {"reject_sentences" if numbers[0] % 3 else "accept_sentences": rated}
        # The client sends a key with every change, and what is kept for it counts too.
        return http.post(f"{path}/feedback", json=body, headers={"Idempotency-Key": str(uuid4())}).raise_for_status()

    pages = read_lines(data / "subsume/documents.jsonl")
    sentences = list(dict.fromkeys(sentence for page in pages for sentence in page["sentences"]))[:VERDICTS]
    with client(url) as http:
        collection = Collection(http)
        starts = range(0, VERDICTS, _SENTENCES)
        documents = [collection.add(f"from {at}", sentences=sentences[at : at + _SENTENCES]) for at in starts]
        collection.wait()
        path = f"{collection.path}/intents/{ok(collection.post('/intents', query='What is the climate?'))['id']}"
        grown, digests = Counter[str](), {}
        for end in range(_STAGE, VERDICTS + 1, _STAGE):
            if together := range(end - _STAGE, end - singly):
                rate(*together)
            grown.subtract(sizes())
            for number in range(end - singly, end):
                reply = rate(number)
                if number % _READ_BACK_EVERY == 0:
                    digests[reply.json()["revision"]] = hashlib.sha256(reply.content).digest()
            grown.update(sizes())
        read = {own: hashlib.sha256(http.get(path, params={"revision": own}).content).digest() for own in digests}
    return {
        "verdicts_in_force": len(reply.json()["feedback"]),
        **{name: round(size * _STAGE / singly / 2**20, 1) for name, size in grown.items()},
        "revisions_read": len(read),
        "revisions_that_differ": sum(read[own] != digest for own, digest in digests.items()),
    }


def main() -> None:
    modes = {"embedded": embedded, "deployed": deployed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("mode", choices=modes)
    parser.add_argument("--all", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, modes[options.mode](Path(folder)) as server:
        figures = measure(options.data, _STAGE if options.all else _SAMPLE, *server)
    print(json.dumps({"mode": options.mode, **figures}))
    if figures["disk_mb"] > MOST_MB or figures["revisions_that_differ"]:
        sys.exit(f"They may store {MOST_MB} MB at most, and every revision must read back as it was answered.")


if __name__ == "__main__":
    main()

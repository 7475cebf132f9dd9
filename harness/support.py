"""Running Likewise, and calling it as a program would."""

import os
import re
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "samples"
LIKEWISE = Path(sys.executable).parent / "likewise"
KEY = "key-of-the-first-tenant"
# For httpx: no proxy, and no list of authorities, which each new client would otherwise take long to load.
DIRECT = {"trust_env": False, "verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


def client(url, key=KEY):
    return httpx.Client(base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=120, **DIRECT)


def ok(reply):
    assert reply.is_success, reply.text
    return reply.json() if reply.content else None


def problem(reply, status):
    """The detail of a reply that must be a problem with this status."""
    assert reply.status_code == status, reply.text
    assert reply.headers["content-type"] == "application/problem+json"
    assert reply.json()["status"] == status
    return reply.json()["detail"]


def eventually(condition, timeout_s=90):
    """Asks ever less often, since each question takes processor time from the work that it waits for."""
    start = time.monotonic()
    while not (result := condition()):
        waited_s = time.monotonic() - start
        assert waited_s < timeout_s, "the condition never held"
        time.sleep(min(0.03 + waited_s / 5, 0.25))
    return result


def texts(summary):
    return [sentence["text"] for sentence in summary["sentences"]]


class Collection:
    """A collection as a program would use it."""

    def __init__(self, http, id_=None):
        self.http = http
        self.id = id_ or ok(http.post("/v1/collections", json={"name": "test"}))["id"]
        self.path = f"/v1/collections/{self.id}"
        self.ids = {document["name"]: document["id"] for document in self.get("/documents")["documents"]}

    def get(self, path="", **query):
        return ok(self.http.get(self.path + path, params=query))

    def post(self, path, **body):
        return self.http.post(self.path + path, json=body)

    def patch(self, intent, **body):
        return self.http.patch(f"{self.path}/intents/{intent['id']}", json=body)

    def add(self, name, **body):
        self.ids[name] = ok(self.post("/documents", name=name, **body))["id"]
        return self.ids[name]

    def add_towns(self, reverse=False):
        for file in sorted((SAMPLES / "towns").iterdir(), reverse=reverse):
            self.add(file.stem, text=file.read_text())
        return self

    def examples(self, folder):
        examples = []
        for file in sorted((SAMPLES / folder).iterdir()):
            sentences = texts(self.get(f"/documents/{self.ids[file.stem]}"))
            indexes = [sentences.index(line) for line in file.read_text().splitlines()]
            examples.append({"document": self.ids[file.stem], "sentences": indexes})
        return examples

    def intent(self, folder):
        return ok(self.post("/intents", examples=self.examples(folder)))

    def summarize(self, *names, **options):
        return ok(self.post("/summaries", documents=[self.ids[name] for name in names], **options))

    def wait(self):
        return eventually(lambda: (state := self.get())["state"] != "analyzing" and state)


def environment(**variables):
    return {name: value for name, value in os.environ.items() if not name.startswith("LIKEWISE_")} | variables


def likewise(*arguments, **variables):
    command = [LIKEWISE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment(**variables), timeout=300)


@contextmanager
def server_process(data_dir, program=(LIKEWISE,), **variables):
    """Yields a running `likewise serve` and its URL."""
    command = [*program, "serve", "--port", "0", "--data-dir", data_dir]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment(**variables)) as process:
        try:
            line = process.stderr.readline()
            assert "http://" in line, line + process.stderr.read()
            yield process, re.search(r"http://[\d.:]+", line)[0]
        finally:
            process.kill()

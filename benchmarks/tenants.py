"""The tenants of the load benchmark, and a deployment that starts with their documents already analyzed."""

import http.client
import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.measuring import read_lines
from harness.deployment import Deployment
from harness.servers import program
from harness.support import client

SENTENCES = 20  # in a document
EXAMPLES = 3


@dataclass
class Tenant:
    key: str
    path: str = ""  # of its collection
    intent: str = ""
    documents: list[str] = field(default_factory=list)  # besides the examples


class Caller:
    """One connection. It is the standard library's, since the clients share the cores with what they measure."""

    def __init__(self, deployment: Deployment, tenant: Tenant) -> None:
        self.tenant = tenant
        self._connection = http.client.HTTPConnection("127.0.0.1", deployment["gateway"].port, timeout=300)
        self._headers = {"Authorization": f"Bearer {tenant.key}", "Content-Type": "application/json"}

    def send(self, method: str, path: str, body: Any = None) -> tuple[http.client.HTTPResponse, bytes, float]:
        """The reply, its body, and the seconds that it took."""
        began = time.perf_counter()
        self._connection.request(method, self.tenant.path + path, body and json.dumps(body), self._headers)
        reply = self._connection.getresponse()
        return reply, reply.read(), time.perf_counter() - began

    def json(self, method: str, path: str, body: Any = None) -> Any:
        reply, data, _ = self.send(method, path, body)
        if reply.status >= 300:
            raise RuntimeError(f"{method} {path}: {reply.status} {data.decode()}")
        return json.loads(data)


def new_tenant(deployment: Deployment, name: str, data: Path, count: int) -> Tenant:
    """With `count` passages spread evenly over the pages, and an intent from the first task's labels."""
    with client(deployment.url, deployment.variables["LIKEWISE_ADMIN_KEY"]) as admin:
        admin.post("/v1/admin/tenants", json={"name": name}).raise_for_status()
        tenant = Tenant(admin.post(f"/v1/admin/tenants/{name}/keys").raise_for_status().json()["key"])
    caller = Caller(deployment, tenant)
    tenant.path = f"/v1/collections/{caller.json('POST', '/v1/collections', {'name': name})['id']}"
    pages = {page["id"]: page["sentences"] for page in read_lines(data / "subsume/documents.jsonl")}

    def add(page: str, start: int) -> str:
        body = {"name": f"{page} from {start}", "sentences": pages[page][start : start + SENTENCES]}
        return str(caller.json("POST", "/documents", body)["id"])

    examples, taken = [], set()
    for page, chosen in list(read_lines(data / "subsume/tasks.jsonl")[0]["examples"].items())[:EXAMPLES]:
        start = max(0, chosen[0] - SENTENCES // 3)
        indexes = [index - start for index in chosen if index - start < SENTENCES]
        examples.append({"document": add(page, start), "sentences": indexes})
        taken.add((page, start))
    starts = [(page, start) for page, sentences in pages.items() for start in range(len(sentences) - SENTENCES)]
    starts = [start for start in starts if start not in taken]
    tenant.documents = [add(*starts[n * len(starts) // count]) for n in range(count)]
    tenant.intent = caller.json("POST", "/intents", {"examples": examples})["id"]
    return tenant


def wait_for_analysis(deployment: Deployment, tenants: list[Tenant]) -> None:
    for caller in (Caller(deployment, tenant) for tenant in tenants):
        while caller.json("GET", "")["state"] == "analyzing":
            time.sleep(1)


def save(deployment: Deployment, tenants: list[Tenant], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    dump = [program("pg_dump"), "--format=custom", "--compress=0", "--file", folder / "database"]
    subprocess.run([*dump, deployment.postgres.url], check=True)
    (folder / "tenants.json").write_text(json.dumps(list(map(asdict, tenants))))


@contextmanager
def restored(folder: Path, workers: int) -> Iterator[tuple[Deployment, list[Tenant]]]:
    class Restored(Deployment):
        def _start_replicas(self) -> None:
            restore = [program("pg_restore"), "--clean", "--if-exists", "--dbname", self.postgres.url]
            subprocess.run([*restore, folder / "database"], check=True)
            subprocess.run([program("psql"), "--quiet", "--command=ANALYZE", self.postgres.url], check=True)
            super()._start_replicas()

    with tempfile.TemporaryDirectory() as logs, Restored(Path(logs), worker=workers) as deployment:
        tenants = [Tenant(**fields) for fields in json.loads((folder / "tenants.json").read_text())]
        wait_for_analysis(deployment, tenants)
        yield deployment, tenants

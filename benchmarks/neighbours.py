"""What one tenant's flood costs another, and how soon an overloaded server refuses. README.md has the method.

python -m benchmarks.neighbours DATA embedded|deployed [FLOOD ...], where DATA holds subsume/.
"""

import asyncio
import json
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from benchmarks.measuring import read_lines
from harness.deployment import Deployment
from harness.files import picture_file, printed
from harness.support import KEY, Collection, client, ok, server_process

ADMIN_KEY = "the-admin-key-of-a-benchmark"
QUIET_S, FLOOD_S, OVERLOAD_S = 5, 20, 30
PAUSE_S = 0.1  # on average, between the small tenant's requests
OVERLOAD_TENANTS, OVERLOAD_CLIENTS = 8, 1_200
HARD = "SELECT PACKAGE(S) AS P FROM sentences S REPEAT 0 SUCH THAT " + " AND ".join(
    f"SUM(P.topic_{n} + P.merit / {n + 2}) BETWEEN {n + 5}.12345 AND {n + 5}.12346" for n in range(1, 5)
)

draw = random.Random(0)


@dataclass
class Tenant:
    url: httpx.URL
    key: str
    towns: Collection
    intent: str


class Reply(NamedTuple):
    status: int
    seconds: float


Ask = Callable[[Tenant], tuple[str, Any]]  # gives a path, and what to post to it


def summary(tenant: Tenant) -> tuple[str, Any]:
    document = draw.choice(list(tenant.towns.ids.values()))
    return f"{tenant.towns.path}/summaries", {"documents": [document], "intent": tenant.intent}


def hard_paql(tenant: Tenant) -> tuple[str, Any]:
    return f"{tenant.towns.path}/summaries", {"paql": HARD, "strategy": "direct", "time_budget_ms": 3_000}


def floods(data: Path) -> dict[str, tuple[int, Ask | None, Ask]]:
    """By name: how many clients flood, what they ask, and what the small tenant asks."""
    pages = [page["sentences"] for page in read_lines(data / "subsume/documents.jsonl")]

    def passage(sentences: int) -> str:
        page = draw.choice(pages)
        start = draw.randrange(max(1, len(page) - sentences))
        return " ".join(page[start : start + sentences])

    def long_text() -> str:
        return " ".join(passage(1_000) for _ in range(4))

    def question(_: Tenant) -> tuple[str, Any]:
        return "/v1/summarize", {"text": passage(12), "query": f"Who ruled in {draw.randrange(1600, 2020)}?"}

    def upload(text: Callable[[], str]) -> Ask:
        return lambda tenant: (f"{tenant.towns.path}/documents", {"name": str(draw.random()), "text": text()})

    def one_call(text: Callable[[], str]) -> Ask:
        return lambda _: ("/v1/summarize", {"text": text()})

    def many_texts(_tenant: Tenant) -> tuple[str, dict]:
        return "/v1/summarize/each", {"texts": [passage(3) for _ in range(250)], "max_sentences": 1}

    return {
        "summaries": (200, summary, summary),
        "long-texts": (16, one_call(long_text), one_call(lambda: passage(12))),
        "many-texts": (16, many_texts, one_call(lambda: passage(12))),
        "hard-paql": (16, hard_paql, question),
        "scan": (0, None, question),
        "uploads": (16, upload(long_text), upload(lambda: passage(12))),
    }


async def calling(tenant: Tenant, ask: Ask, until: float, pause_s: float = 0) -> list[Reply]:
    """One client. It speaks HTTP by hand, since it shares the cores with what it measures."""
    reader, writer = await asyncio.open_connection(tenant.url.host, tenant.url.port)
    replies = []
    while time.monotonic() < until:
        path, body = ask(tenant)
        data, began = json.dumps(body).encode(), time.perf_counter()
        headers = f"Authorization: Bearer {tenant.key}\r\nContent-Type: application/json\r\nContent-Length: {len(data)}"
        writer.write(f"POST {path} HTTP/1.1\r\nHost: likewise\r\n{headers}\r\n\r\n".encode() + data)
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().splitlines()
        told = dict(line.lower().split(": ", 1) for line in lines)
        await reader.readexactly(int(told["content-length"]))
        replies.append(Reply(int(status.split()[1]), time.perf_counter() - began))
        await asyncio.sleep(int(told.get("retry-after", 0)) + draw.expovariate(1) * pause_s)
    writer.close()
    return replies


async def median_ms(tenant: Tenant, ask: Ask, seconds: float) -> float:
    replies = await calling(tenant, ask, time.monotonic() + seconds, PAUSE_S)
    assert all(reply.status < 300 for reply in replies), replies
    return round(1000 * statistics.median(reply.seconds for reply in replies), 1)


async def beside(small: Tenant, large: Tenant, clients: int, flood: Ask | None, ask: Ask) -> dict[str, Any]:
    await median_ms(small, ask, 1)
    quiet = await median_ms(small, ask, QUIET_S)
    until = time.monotonic() + 1 + FLOOD_S
    flooding = asyncio.gather(*(calling(large, flood, until) for _ in range(clients) if flood))
    with scanning(large.towns, pages=0 if flood else 100):
        await asyncio.sleep(1)
        disturbed = await median_ms(small, ask, FLOOD_S)
    statuses = Counter(reply.status for own in await flooding for reply in own)
    return {"quiet_ms": quiet, "beside_ms": disturbed, "ratio": round(disturbed / quiet, 1), "flood": statuses}


@contextmanager
def scanning(collection: Collection, pages: int) -> Iterator[None]:
    if not pages:
        yield
        return
    first, *rest = (printed(*[f"Page {n} says that the bridge is shut."] * 25, size=(900, 1000)) for n in range(pages))
    file, path = picture_file(first, "TIFF", save_all=True, append_images=rest, compression="tiff_lzw"), collection.path
    scan = ok(collection.http.post(f"{path}/documents?wait_s=0", files={"file": ("scan.tiff", file)}))
    yield
    assert collection.get("/scans")["scans"][-1]["state"] == "reading"
    ok(collection.http.delete(f"{path}/documents/{scan['id']}"))


async def overload(tenants: list[Tenant]) -> dict[str, Any]:
    until = time.monotonic() + OVERLOAD_S
    each = await asyncio.gather(*(calling(tenants[n % len(tenants)], summary, until) for n in range(OVERLOAD_CLIENTS)))
    replies = [reply for own in each for reply in own]
    refusals = [reply.seconds for reply in replies if reply.status != 200]
    figures = {"statuses": Counter(reply.status for reply in replies)}
    return figures | {"refusal_p95_s": round(statistics.quantiles(refusals, n=20)[-1], 2)}


def new_tenant(url: str, name: str) -> Tenant:
    with client(url, ADMIN_KEY) as admin:
        ok(admin.post("/v1/admin/tenants", json={"name": name}))
        key = ok(admin.post(f"/v1/admin/tenants/{name}/keys"))["key"]
    towns = Collection(client(url, key)).add_towns()
    return Tenant(httpx.URL(url), key, towns, towns.intent("economy")["id"])


@contextmanager
def server(mode: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        if mode == "deployed":
            with Deployment(Path(folder), {"LIKEWISE_ADMIN_KEY": ADMIN_KEY}) as deployment:
                yield deployment.url
        else:
            with server_process(folder, LIKEWISE_API_KEY=KEY, LIKEWISE_ADMIN_KEY=ADMIN_KEY) as (_, url):
                yield url


def main(data: Path, mode: str, names: list[str]) -> None:
    known = floods(data)
    with server(mode) as url:
        for name in names or ["overload", *known]:
            if name == "overload":
                measuring = overload([new_tenant(url, f"crowd-{n}") for n in range(OVERLOAD_TENANTS)])
            else:
                measuring = beside(new_tenant(url, f"small-{name}"), new_tenant(url, f"large-{name}"), *known[name])
            print(json.dumps({"mode": mode, "part": name} | asyncio.run(measuring)), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:])

"""What users do, in the embedded mode and against separate processes. There, calls take the gateways in turn."""

import itertools
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import grpc
import httpx
import pytest
import sqlalchemy as sa

from harness.servers import Serve
from harness.support import DIRECT, SAMPLES, Collection, eventually, ok, problem, texts
from likewise import Client
from likewise.api.v1 import api_pb2 as pb
from likewise.api.v1.api_pb2_grpc import LikewiseServiceStub

ADMIN_KEY = "key-of-the-embedded-admin"


class Balancer(httpx.HTTPTransport):
    def __init__(self, ports):
        super().__init__(**DIRECT)
        self._ports = itertools.cycle(ports)

    def handle_request(self, request):
        request.url = request.url.copy_with(port=next(self._ports))
        return super().handle_request(request)


class Site:
    def __init__(self, gateways, admin_key, database_urls):
        self.gateways, self._database_urls = gateways, database_urls
        self.admin = self.client(admin_key)

    def client(self, key):
        balancer = Balancer([gateway.port for gateway in self.gateways])
        headers = {"Authorization": f"Bearer {key}"}
        return httpx.Client(base_url=self.gateways[0].url, headers=headers, transport=balancer, timeout=120)

    def tenant(self, **limits):
        """A new tenant's client, which also holds its `key` and its admin `path`."""
        name = secrets.token_hex(6)
        ok(self.admin.post("/v1/admin/tenants", json={"name": name, **limits}))
        key = ok(self.admin.post(f"/v1/admin/tenants/{name}/keys"))
        http = self.client(key["key"])
        http.key, http.path = key, f"/v1/admin/tenants/{name}"
        return http

    def rows(self, column):
        """(table, value) for each value that this column has in any service's tables."""
        found = set()
        for url in self._database_urls:
            with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
                (metadata := sa.MetaData()).reflect(connection)
                for name, table in metadata.tables.items():
                    if column in table.c:
                        found |= {(name, value) for value in connection.scalars(sa.select(table.c[column]))}
        return found


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    server = Serve(tmp_path_factory.mktemp("embedded"), LIKEWISE_ADMIN_KEY=ADMIN_KEY)
    try:
        server.start().wait_until_ready()
        yield Site([server], ADMIN_KEY, [f"sqlite:///{path}" for path in server.data_dir.glob("*.sqlite")])
    finally:
        server.kill()


@pytest.fixture(scope="module")
def deployed(running):
    running.mend()
    url = running.postgres.url.replace("postgresql:", "postgresql+psycopg:")
    return Site(running.replicas["gateway"], running.variables["LIKEWISE_ADMIN_KEY"], [url])


@pytest.fixture(scope="module", params=["embedded", "deployed"])
def site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def towns(site):
    return Collection(site.tenant()).add_towns()


def finished_job(collection, **body):
    reply = collection.post("/jobs", **body)
    assert reply.status_code == 202, reply.text
    path = f"/jobs/{reply.json()['id']}"
    eventually(lambda: collection.get(path)["state"] != "running")
    return path


def test_both_modes_give_the_same_summaries(embedded, deployed):
    def summaries(site):
        towns = Collection(site.tenant()).add_towns()
        intent = towns.intent("economy")["id"]
        options = [{}, {"method": "sudocu"}, {"strategy": "sketchrefine"}, {"query": "ferries"}]
        return [texts(towns.summarize("eskerby", "dunwillow", intent=intent, **each)) for each in options]

    assert (first := summaries(embedded)) == summaries(deployed)
    assert all(first)


def test_examples_then_feedback_steer_and_an_old_summary_can_be_had_again(towns):
    intent = towns.intent("visiting")
    first = towns.summarize("eskerby", intent=intent["id"])
    unwanted = {"document": towns.ids["eskerby"], "index": first["sentences"][0]["index"]}
    assert ok(towns.post(f"/intents/{intent['id']}/feedback", reject_sentences=[unwanted]))["revision"] == 2
    for _ in range(2):
        steered = texts(towns.summarize("eskerby", intent=intent["id"], time_budget_ms=60_000))
        assert steered
        assert texts(first)[0] not in steered
        assert texts(towns.summarize("eskerby", paql=first["paql"], inputs=first["inputs"])) == texts(first)


def test_a_text_is_summarized_without_a_collection(towns):
    text = (SAMPLES / "towns" / "eskerby.txt").read_text()
    assert len(ok(towns.http.post("/v1/summarize", json={"text": text, "max_sentences": 2}))["sentences"]) == 2


def test_a_job_gives_what_single_requests_give(towns):
    intent = towns.intent("economy")["id"]
    path = finished_job(towns, intent=intent)
    results = towns.get(f"{path}/results")["results"]
    assert len(results) == 4
    for result in results:
        assert texts(result["summary"]) == texts(towns.summarize(result["document_name"], intent=intent))
    assert len(towns.http.get(f"{towns.path}{path}/export?format=jsonl").text.splitlines()) == 4


def test_racing_writers_lose_and_double_nothing(site):
    collection = Collection(site.tenant())
    with ThreadPoolExecutor(6) as threads:
        ids = set(threads.map(lambda n: collection.add(f"note {n % 3}", text=f"It rains on day {n % 3}."), range(12)))
        assert len(ids) == collection.get()["revision"] == 3
        intent = ok(collection.post("/intents"))
        replies = list(threads.map(lambda n: collection.patch(intent, query=f"day {n}"), range(6)))
    revisions = sorted(reply.json()["revision"] for reply in replies if reply.status_code != 409)
    assert revisions == list(range(2, collection.get(f"/intents/{intent['id']}")["revision"] + 1)) != []


def test_a_repeated_call_has_its_effect_once(site):
    http = site.tenant()
    twice = [ok(http.post("/v1/collections", json={"name": "once"}, headers={"Idempotency-Key": "k"})) for _ in "12"]
    assert [twice[0]] == [twice[1]] == ok(http.get("/v1/collections"))["collections"]


def test_a_tenant_sees_only_its_own_and_only_until_its_key_is_revoked(site, towns):
    stranger = site.tenant()
    for _ in range(2):
        problem(stranger.get(towns.path), 404)
    ok(site.admin.delete(f"{stranger.path}/keys/{stranger.key['id']}"))
    for _ in range(2):
        problem(stranger.get("/v1/collections"), 401)


def test_a_rate_limit_holds_whichever_gateway_is_asked(site):
    http = site.tenant(requests_per_minute=4)
    assert [http.get("/v1/collections").status_code for _ in range(6)] == [200] * 4 + [429] * 2


def test_odd_names_and_numbers_never_fail_the_server(site, towns):
    collection = Collection(site.tenant())
    name = "".join(chr(0x1F300 + (n * 7919) % 700) for n in range(255))
    assert collection.get(f"/documents/{collection.add(name, text='Wide letters, 100% kept.')}")["name"] == name
    intent = towns.intent("visiting")["id"]
    replies = [
        collection.post("/documents", name="a\0b", text="A name with a NUL."),
        collection.http.get("/v1/collections/a%00b"),
        collection.http.get("/v1/collections?after=%00"),
        towns.http.get(f"{towns.path}/intents/{intent}?revision={2**32 - 1}"),
    ]
    assert all(reply.status_code < 500 for reply in replies)


def test_deleting_leaves_no_row_in_any_service(site):
    before = site.rows("tenant")
    http = site.tenant()
    first, second = Collection(http).add_towns(), Collection(http).add_towns()
    for collection in (first, second):
        finished_job(collection, intent=collection.intent("visiting")["id"])
    assert len({table for table, id_ in site.rows("collection") if id_ == first.id}) >= 5
    ok(http.delete(first.path))
    eventually(lambda: first.id not in {id_ for _, id_ in site.rows("collection")})
    ok(site.admin.delete(http.path))
    # For a while the gateway keeps the tenant's id, without its name, to purge what calls under way may yet write.
    known = {tenant for _, tenant in before}
    eventually(lambda: {table for table, tenant in site.rows("tenant") if tenant not in known} <= {"gateway_tenants"})


def test_the_client_and_grpc_get_what_rest_gets(site, towns):
    key, gateway = towns.http.key["key"], site.gateways[-1]
    asked = {"documents": [towns.ids["fallowgate"]], "query": "markets"}
    expected = texts(ok(towns.post("/summaries", **asked)))
    with Client(gateway.url, key) as client:
        assert [sentence.text for sentence in client.summarize_documents(towns.id, **asked).sentences] == expected
    with closing(grpc.insecure_channel(f"127.0.0.1:{gateway.grpc_port}", [("grpc.enable_http_proxy", 0)])) as channel:
        request = pb.SummarizeDocumentsRequest(collection=towns.id, **asked)
        summary = LikewiseServiceStub(channel).SummarizeDocuments(
            request, metadata=[("authorization", f"Bearer {key}")]
        )
    assert [sentence.text for sentence in summary.sentences] == expected != []

import asyncio
import re
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from harness.support import KEY, ROOT, SAMPLES
from likewise import AsyncClient, Client, retrying
from likewise.errors import InvalidError, NotFoundError, TooManyRequestsError, UnauthenticatedError, UnavailableError
from likewise_gateway.keys import open_keys


@pytest.fixture
def key(settings, url, request):
    with open_keys(settings) as keys:
        return keys.create(re.sub(r"\W", "_", request.node.name)[-100:])


@pytest.fixture
def client(url, key):
    with Client(url, key) as client:
        yield client


@pytest.fixture
def waits(monkeypatch):
    """The pauses between attempts, which are recorded instead of made."""
    recorded, wait_s = [], retrying._wait_s
    monkeypatch.setattr(retrying, "_wait_s", lambda state: recorded.append(wait_s(state)) or 0)
    return recorded


@contextmanager
def proxy(url, *faults):
    """Passes requests on, but answers the first with these statuses instead, or for None loses the reply."""
    faults = list(faults)

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = dict(self.headers)
            reply = httpx.request(self.command, url + self.path, content=body, headers=headers, trust_env=False)
            status, content = (faults.pop(0), b"<h1>Oops</h1>") if faults else (reply.status_code, reply.content)
            if status:
                self.send_response_only(status)
                self.send_header("Content-Length", len(content))
                self.end_headers()
                self.wfile.write(content)

        do_GET = do_POST = do_PUT = do_DELETE = forward

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
    assert not faults


def test_the_examples_of_the_manual_run(url, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("LIKEWISE_URL", url)
    monkeypatch.setenv("LIKEWISE_API_KEY", KEY)
    first, *others = re.findall(r"```python\n(.*?)```", (ROOT / "docs/client.md").read_text(), re.DOTALL)
    assert len(first.splitlines()) <= 10
    exec(first, {})
    assert "largest employer" in capsys.readouterr().out
    for example in others:
        exec(example, {})
        assert capsys.readouterr().out


def test_documents_come_in_any_form_and_lists_come_whole(client):
    collection = client.create_collection(name="notes").id
    client.create_document(collection, file=SAMPLES / "towns/ashmere.txt")
    client.create_document(collection, name='"é"\n', file=b"It rains.")
    client.create_document(collection, name="split", sentences=("One. Two.", "Three."))
    for page_size in (None, 1, 2):
        documents = list(client.list_documents(collection, page_size=page_size))
        assert [document.name for document in documents] == ["ashmere.txt", '"é"\n', "split"]
    assert client.get_document(collection, documents[2].id).sentences[0].text == "One. Two."
    shares = []
    assert client.wait_until_ready(collection, shares.append).document_count == 3
    assert shares[-1] == 1


def test_a_reply_can_be_sent_back_and_none_clears_a_field(client):
    collection = client.create_collection(name="notes").id
    document = client.create_document(collection, name="a", text="It rains. It pours. The sun is out.").id
    intent = client.create_intent(collection, examples=[{"document": document, "sentences": range(2)}])
    assert client.update_intent(collection, intent.id, paql=intent.paql).edited
    assert client.update_intent(collection, intent.id, examples=intent.examples).edited
    assert not client.update_intent(collection, intent.id, paql=None).edited
    summary = client.summarize_documents(collection, documents=[document], intent=intent.id)
    assert (
        client.summarize_documents(collection, inputs=summary.inputs, paql=summary.paql).sentences == summary.sentences
    )


def test_the_async_client_gives_the_same(client, url, key):
    async def session():
        async with AsyncClient(url, key) as other:
            made = await asyncio.gather(*(other.create_collection(name=name) for name in "abc"))
            await other.create_document(made[0].id, file=SAMPLES / "towns/ashmere.txt")
            await other.wait_until_ready(made[0].id)
            await other.delete_collection(made[1].id)
            with pytest.raises(NotFoundError):
                await other.get_collection(made[1].id)
            listed = [collection async for collection in other.list_collections(page_size=1)]
            return listed, await other.summarize_text(text="It rains. It pours.", max_sentences=1)

    listed, summary = asyncio.run(session())
    assert (len(listed), listed) == (2, list(client.list_collections()))
    assert summary == client.summarize_text(text="It rains. It pours.", max_sentences=1)


def test_a_job_can_be_awaited_read_and_downloaded(client, url, key):
    collection = client.create_collection(name="notes").id
    for name in "abc":
        client.create_document(collection, name=name, text=f"It rains in {name}.")
    job = client.wait_for_job(collection, client.create_job(collection).id)
    assert (job.state, job.succeeded) == ("done", 3)
    results = list(client.list_results(collection, job.id, page_size=2))
    assert [result.summary.sentences[0].text for result in results] == [f"It rains in {name}." for name in "abc"]
    assert list(client.follow_job(collection, client.create_job(collection).id)) == results
    exported = b"".join(client.export_job(collection, job.id, format="csv"))
    assert b"It rains in c." in exported

    async def download():
        async with AsyncClient(url, key) as other:
            assert await other.wait_for_job(collection, job.id) == job
            assert [result async for result in other.follow_job(collection, job.id)] == results
            return b"".join([piece async for piece in other.export_job(collection, job.id, format="csv")])

    assert asyncio.run(download()) == exported
    with pytest.raises(NotFoundError):
        next(client.export_job(collection, "nope"))


def test_errors_are_typed_and_a_faulty_call_is_not_sent_again(url, key, waits):
    with Client(url, key) as client:
        collection = client.create_collection(name="kept")
        for error, words, call in (
            (NotFoundError, "no collection 'nope'", lambda: client.get_collection("nope")),
            (InvalidError, "max_words", lambda: client.summarize_text(text="Hi.", max_words=0)),
            (InvalidError, "JSON", lambda: client.summarize_text(text="\ud83d")),
            (InvalidError, "Give its id", lambda: client.get_collection(collection)),
            (InvalidError, "no id", lambda: client.delete_document(collection.id, "..")),
            (InvalidError, "pathlib.Path", lambda: client.create_document(collection.id, file="notes.txt")),
            (InvalidError, "needs one", lambda: client.create_document(collection.id, file=b"Hi.")),
            (InvalidError, "not both", lambda: client.create_document(collection.id, file=b"Hi.", text="Hi.")),
            (InvalidError, "must be like", lambda: Client("localhost:8080", key)),
            (UnauthenticatedError, "not valid", lambda: Client(url, "wrong").get_usage()),
            (UnauthenticatedError, "LIKEWISE_API_KEY", lambda: Client(url, "")),
        ):
            with pytest.raises(error, match=words):
                call()
    assert waits == []


def test_a_call_whose_reply_was_lost_is_done_once(client, url, key, waits):
    with proxy(url, None, 502) as flaky, Client(flaky, key) as unlucky:
        collection = unlucky.create_collection(name="once")
    assert list(client.list_collections()) == [collection]
    old = client.create_document(collection.id, name="a", text="Old.")
    with proxy(url, None) as flaky, Client(flaky, key) as unlucky:
        new = unlucky.replace_document(collection.id, old.id, name="a", file=b"New.")
    assert list(client.list_documents(collection.id)) == [new]
    with proxy(url, 504) as flaky:
        asyncio.run(AsyncClient(flaky, key).delete_collection(collection.id))
    assert len(waits) == 4


def test_it_waits_as_long_as_the_server_asks(settings, url, waits):
    with open_keys(settings) as keys:
        key = keys.create("hasty")
        keys.tenants.set_limits("hasty", {"requests_per_minute": 1})
    with Client(url, key, retries=2) as client:
        client.get_usage()
        with pytest.raises(TooManyRequestsError) as raised:
            client.get_usage()
    assert min(waits) >= raised.value.retry_after_s > 10


def test_a_server_that_is_not_there_is_named(waits):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        with Client(url, KEY, retries=3) as client, pytest.raises(UnavailableError, match=url):
            client.get_usage()
    assert waits[:3] == sorted(waits[:3]) != []


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_a_socks_proxy_in_the_environment_breaks_nothing(url, monkeypatch, scheme):
    monkeypatch.setenv("all_proxy", f"{scheme}://127.0.0.1:1")
    monkeypatch.setenv("no_proxy", "elsewhere.test")
    for local in (url, url.replace("127.0.0.1", "localhost")):
        with Client(local, KEY, retries=0) as client:
            assert client.get_usage().tenant == "default"
    if scheme == "socks":
        with pytest.raises(InvalidError, match="socks5://"):
            Client("http://likewise.test", KEY)
    else:
        Client("http://likewise.test", KEY).close()


def test_a_local_server_is_reached_without_the_proxy(url, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{unused.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        with Client(url, KEY, retries=0) as client:
            assert client.get_usage().tenant == "default"

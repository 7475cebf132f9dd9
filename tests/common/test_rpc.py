import struct
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from socketserver import BaseRequestHandler, UDPServer

import grpc
import pytest
import trustme
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

import likewise_ingest.service
from harness.support import eventually
from likewise.v1 import ingest_pb2
from likewise.v1.ingest_pb2_grpc import IngestServiceServicer, IngestServiceStub, add_IngestServiceServicer_to_server
from likewise_common.errors import InvalidError, LikewiseError, UnavailableError
from likewise_common.rpc import chunks
from likewise_common.rpc.call import authorization
from likewise_common.rpc.client import connect
from likewise_common.rpc.server import serve
from likewise_common.settings import Settings
from likewise_gateway.backend import Backend


def reading(**source):
    return ingest_pb2.ReadRequest(source=source)


def test_a_stopped_service_is_unavailable_and_not_ready(tmp_path):
    settings = Settings(data_dir=tmp_path)
    with ExitStack() as stack:
        with likewise_ingest.service.run(settings) as address:
            channel = stack.enter_context(connect(settings, address))
            backend = Backend(dict.fromkeys(["ingest", "topics", "intent"], channel))
            assert backend.not_serving() == []
        assert "ingest" in backend.not_serving()
        with pytest.raises(UnavailableError):
            backend.ingest.Read(reading(text="Hi."))


class Resolver(BaseRequestHandler):
    """A DNS server that knows no name the first twenty times. By then gRPC alone waits minutes between two looks."""

    def handle(self):
        query, socket = self.request
        end = query.index(b"\0", 12) + 5
        is_ipv4 = query[end - 4 : end - 2] == b"\0\1"
        self.server.asked += is_ipv4
        is_known = self.server.asked > 20
        answer = struct.pack("!HHHIH4B", 0xC00C, 1, 1, 0, 4, 127, 0, 0, 1) if is_known and is_ipv4 else b""
        header = struct.pack("!5H", 0x8180 if is_known else 0x8183, 1, bool(answer), 0, 0)
        socket.sendto(query[:2] + header + query[12:end] + answer, self.client_address)


def test_a_service_is_found_however_long_its_name_was_unknown(monkeypatch):
    monkeypatch.setattr("likewise_common.rpc.client.LOOK_EVERY_S", 0.01)
    settings = Settings()
    with UDPServer(("127.0.0.1", 0), Resolver) as dns, ExitStack() as stack:
        dns.asked = 0
        threading.Thread(target=dns.serve_forever, args=[0.01], daemon=True).start()
        stack.callback(dns.shutdown)
        port = stack.enter_context(serve(settings, add_IngestServiceServicer_to_server, Relay())).rpartition(":")[2]
        channel = stack.enter_context(connect(settings, f"dns://127.0.0.1:{dns.server_address[1]}/ingest.test.:{port}"))
        stub = IngestServiceStub(channel)

        def read():
            with suppress(UnavailableError):
                return stub.Read(reading(name="7")).text

        assert eventually(read) == "7"


class Relay(IngestServiceServicer):
    """Passes a call on to itself once, and then does as the source's name says."""

    def __init__(self):
        self.hanging, self.released = threading.Event(), threading.Event()

    def Read(self, request, context):
        request = request.source
        if not request.name:
            return self.stub.Read(reading(name=request.text))
        if request.name == "hang":
            self.hanging.set()
            eventually(lambda: not context.is_active())
            self.released.set()
        return ingest_pb2.Content(text=str(context.time_remaining() if request.name == "time" else int(request.name)))


@pytest.fixture
def relay():
    settings, servicer = Settings(), Relay()
    with (
        serve(settings, add_IngestServiceServicer_to_server, servicer) as address,
        connect(settings, address) as channel,
    ):
        servicer.stub = IngestServiceStub(channel)
        yield lambda text, **options: servicer.stub.Read(reading(text=text), **options).text


def test_calls_have_a_deadline_and_pass_it_on(relay):
    assert 100 < float(relay("time")) < 300
    assert float(relay("time", timeout=20)) < 21
    with pytest.raises(UnavailableError, match="ran out of time"):
        relay("hang", timeout=0.2)


def test_an_onward_call_ends_when_the_first_caller_leaves():
    settings, servicer = Settings(), Relay()
    with (
        serve(settings, add_IngestServiceServicer_to_server, servicer) as address,
        connect(settings, address) as channel,
        grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as plain,
    ):
        servicer.stub = IngestServiceStub(channel)
        metadata = [("authorization", authorization(settings))]
        call = IngestServiceStub(plain).Read.future(reading(text="hang"), metadata=metadata)
        assert servicer.hanging.wait(30)
        call.cancel()
        assert servicer.released.wait(30)


def test_watchers_of_its_health_that_come_and_go_do_not_stall_a_server():
    def watch(stub):
        call = stub.Watch(HealthCheckRequest(), timeout=60)
        status = next(call).status
        call.cancel()
        return status

    with (
        serve(Settings(), add_IngestServiceServicer_to_server, Relay()) as address,
        grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as plain,
        ThreadPoolExecutor(8) as threads,
    ):
        assert set(threads.map(watch, [HealthStub(plain)] * 200)) == {HealthCheckResponse.SERVING}


def reaches(server, caller):
    """Whether a call works, which the health check must foretell. A failure must not name the server."""
    with serve(server, add_IngestServiceServicer_to_server, Relay()) as address, connect(caller, address) as channel:
        is_ready = not Backend(dict.fromkeys(["ingest", "topics", "intent", "solver"], channel)).not_serving()
        if is_ready:
            assert IngestServiceStub(channel).Read(reading(name="7")).text == "7"
        else:
            with pytest.raises(UnavailableError, match=r"^\D+$"):
                IngestServiceStub(channel).Read(reading(name="7"))
        return is_ready


def test_the_token_can_be_replaced_and_a_wrong_one_is_not_blamed_on_the_user(caplog):
    server = Settings(service_token="new", other_service_token="old")
    assert [reaches(server, Settings(service_token=token)) for token in ("new", "old", "neither")] == [
        True,
        True,
        False,
    ]
    assert "token" in caplog.text


def test_tls_needs_both_ends_and_the_right_authority(tmp_path):
    authority, pair, ours, other = trustme.CA(), tmp_path / "pair.pem", tmp_path / "ours.pem", tmp_path / "other.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pair)
    authority.cert_pem.write_to_path(ours)
    trustme.CA().cert_pem.write_to_path(other)
    server = Settings(service_token="t", tls_cert=pair, tls_key=pair)
    assert [reaches(server, Settings(service_token="t", tls_ca=ca)) for ca in (ours, other, None)] == [
        True,
        False,
        False,
    ]
    assert not reaches(Settings(service_token="t"), Settings(service_token="t", tls_ca=ours))
    with pytest.raises(InvalidError, match="LIKEWISE_TLS_KEY"):
        reaches(Settings(tls_cert=pair, tls_key=other), server)


def test_an_unexpected_error_shows_no_text_to_the_caller_or_the_log(relay, caplog):
    with pytest.raises(LikewiseError) as raised:
        relay("a private sentence")
    assert "ValueError" in caplog.text
    assert "private" not in caplog.text + str(raised.value)


def test_messages_of_any_size_survive_chunking():
    messages = [b"", b"a" * chunks.CHUNK_BYTES, b"b" * (2 * chunks.CHUNK_BYTES + 1), b"c"]
    assert list(chunks.join(chunk for message in messages for chunk in chunks.split(message))) == messages

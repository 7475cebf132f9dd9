from contextlib import ExitStack

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

import likewise_ingest.service
import likewise_intent.service
import likewise_solver.service
import likewise_topics.service
from likewise.v1 import ingest_pb2, intent_pb2, solver_pb2, topics_pb2
from likewise.v1.ingest_pb2_grpc import IngestServiceServicer, IngestServiceStub, add_IngestServiceServicer_to_server
from likewise_common.errors import LikewiseError, UnavailableError
from likewise_common.rpc import chunks
from likewise_common.rpc.client import connect
from likewise_common.rpc.server import serve
from likewise_common.settings import Settings
from likewise_gateway.backend import Backend
from tests.support import eventually


def test_every_rpc_needs_the_token_and_health_does_not(tmp_path):
    settings = Settings(data_dir=tmp_path)
    with ExitStack() as stack:
        addresses = {ingest_pb2: stack.enter_context(likewise_ingest.service.run(settings))}
        ingest = stack.enter_context(connect(settings, addresses[ingest_pb2]))
        addresses[topics_pb2] = stack.enter_context(likewise_topics.service.run(settings, ingest))
        addresses[solver_pb2] = stack.enter_context(likewise_solver.service.run(settings))
        addresses[intent_pb2] = stack.enter_context(likewise_intent.service.run(settings, ingest, ingest, ingest))
        for module, address in addresses.items():
            channel = stack.enter_context(grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]))
            health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
            assert health.status == health_pb2.HealthCheckResponse.SERVING
            (service,) = module.DESCRIPTOR.services_by_name.values()
            for method in service.methods:
                for metadata in ([], [("authorization", "Bearer wrong")]):
                    with pytest.raises(grpc.RpcError) as raised:
                        list(channel.unary_stream(f"/{service.full_name}/{method.name}")(b"", metadata=metadata))
                    assert raised.value.code() == grpc.StatusCode.UNAUTHENTICATED


def test_a_stopped_service_is_unavailable_and_not_ready(tmp_path):
    settings = Settings(data_dir=tmp_path)
    with ExitStack() as stack:
        with likewise_ingest.service.run(settings) as address:
            channel = stack.enter_context(connect(settings, address))
            backend = Backend(dict.fromkeys(["ingest", "topics", "intent"], channel))
            assert backend.not_serving() == []
        assert "ingest" in backend.not_serving()
        with pytest.raises(UnavailableError):
            backend.ingest.Read(ingest_pb2.Source(text="Hi."))


class Relay(IngestServiceServicer):
    """Passes a call on to itself once, and then does as the source's name says."""

    def Read(self, request, context):
        if not request.name:
            return self.stub.Read(ingest_pb2.Source(name=request.text))
        if request.name == "hang":
            eventually(lambda: not context.is_active())
        return ingest_pb2.Content(text=str(context.time_remaining() if request.name == "time" else int(request.name)))


@pytest.fixture
def relay():
    settings, servicer = Settings(), Relay()
    with (
        serve(settings, add_IngestServiceServicer_to_server, servicer) as address,
        connect(settings, address) as channel,
    ):
        servicer.stub = IngestServiceStub(channel)
        yield lambda text, **options: servicer.stub.Read(ingest_pb2.Source(text=text), **options).text


def test_calls_have_a_deadline_and_pass_it_on(relay):
    assert 100 < float(relay("time")) < 300
    assert float(relay("time", timeout=20)) < 21
    with pytest.raises(UnavailableError, match="ran out of time"):
        relay("hang", timeout=0.2)


def test_an_unexpected_error_shows_no_text_to_the_caller_or_the_log(relay, caplog):
    with pytest.raises(LikewiseError) as raised:
        relay("a private sentence")
    assert "ValueError" in caplog.text
    assert "private" not in caplog.text + str(raised.value)


def test_messages_of_any_size_survive_chunking():
    messages = [b"", b"a" * chunks.CHUNK_BYTES, b"b" * (2 * chunks.CHUNK_BYTES + 1), b"c"]
    assert list(chunks.join(chunk for message in messages for chunk in chunks.split(message))) == messages

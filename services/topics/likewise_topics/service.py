"""The topics service over gRPC."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

import grpc
from google.protobuf.empty_pb2 import Empty
from grpc import ServicerContext

from likewise.v1 import topics_pb2 as pb
from likewise.v1.ingest_pb2_grpc import IngestServiceStub
from likewise.v1.topics_pb2_grpc import TopicsServiceServicer, add_TopicsServiceServicer_to_server
from likewise.v1.types_pb2 import Chunk, CollectionRef
from likewise_common.arrays import pack
from likewise_common.background import repeating
from likewise_common.cores import CORES
from likewise_common.database import open_database
from likewise_common.metrics import watch_queue
from likewise_common.rpc import chunks
from likewise_common.rpc.server import serve
from likewise_common.settings import Settings
from likewise_topics import transfer
from likewise_topics.analyst import Analyst
from likewise_topics.features import analyze, features
from likewise_topics.runtime import Encoder
from likewise_topics.store import Store
from likewise_topics.terms import Text, located_words, stems
from likewise_topics.training import DEFAULT_TOPICS, train
from likewise_topics.workers import Workers

SWEEP_EVERY_S = 30
_MAX_CORES = 8


@contextmanager
def run(settings: Settings, ingest: grpc.Channel) -> Iterator[str]:
    """Serve until the block ends, and yield the address."""
    encoder = Encoder(settings.encoder)
    # At least two, so that a tenant's long document cannot hold up all its others.
    cores = min(_MAX_CORES, max(2, CORES))
    with (
        open_database(settings, "topics") as database,
        closing(Workers(cores, has_replicas=settings.database_url is not None)) as workers,
    ):
        watch_queue("analysis", workers.open_tasks)
        store = Store(database, encoder.name)
        analyst = Analyst(store, IngestServiceStub(ingest), encoder, workers)
        with (
            repeating(analyst.sweep, SWEEP_EVERY_S),
            serve(settings, add_TopicsServiceServicer_to_server, Servicer(analyst, store, encoder, workers)) as address,
        ):
            yield address


class Servicer(TopicsServiceServicer):
    def __init__(self, analyst: Analyst, store: Store, encoder: Encoder, workers: Workers) -> None:
        self._analyst = analyst
        self._store = store
        self._encoder = encoder
        self._workers = workers

    def CatchUp(self, request: CollectionRef, context: ServicerContext) -> Empty:
        self._analyst.catch_up(request)
        return Empty()

    def GetProgress(self, request: CollectionRef, context: ServicerContext) -> pb.Progress:
        return self._analyst.progress(request)

    def GetTopicModel(self, request: pb.TopicModelRef, context: ServicerContext) -> pb.TopicModel:
        return self._describe(request.collection, request.version or self._analyst.current_version(request.collection))

    def TrainTopicModel(self, request: pb.TrainTopicModelRequest, context: ServicerContext) -> pb.TopicModel:
        return self._describe(request.collection, self._analyst.retrain(request.collection, request.topic_count))

    def ExportTopicModel(self, request: pb.TopicModelRef, context: ServicerContext) -> pb.StoredTopicModel:
        return transfer.exported(self._store, request.collection, request.version)

    def ImportTopicModel(self, request: pb.ImportTopicModelRequest, context: ServicerContext) -> Empty:
        transfer.import_model(self._store, request.collection, request.model)
        return Empty()

    def GetFeatures(self, request: pb.GetFeaturesRequest, context: ServicerContext) -> Iterator[Chunk]:
        collection = request.topic_model.collection
        model = self._store.model(collection, request.topic_model.version)
        for analysis in self._analyst.analyses(collection, request.documents):
            yield from chunks.split(features(analysis, model).SerializeToString())

    def Analyze(self, request: pb.AnalyzeRequest, context: ServicerContext) -> Iterator[Chunk]:
        text = Text(list(request.sentences), request.language)
        analysis = analyze(text, self._encoder, partial(self._workers.spread, None))
        model = train([text], DEFAULT_TOPICS)
        topic_model = pb.TopicModel(topics=model.topics, encoder=self._encoder.name)
        response = pb.AnalyzeResponse(topic_model=topic_model, features=features(analysis, model))
        return chunks.split(response.SerializeToString())

    def Parse(self, request: pb.ParseRequest, context: ServicerContext) -> pb.ParseResponse:
        response = pb.ParseResponse()
        for text in request.texts:
            located = located_words(text, request.language)
            words, starts, ends = zip(*located, strict=True) if located else ((), (), ())
            response.words.add(stems=stems(words, request.language), starts=starts, ends=ends)
        if request.embed:
            response.embeddings.CopyFrom(pack(self._encoder.encode(request.texts)))
        return response

    def _describe(self, collection: CollectionRef, version: int) -> pb.TopicModel:
        topics = self._store.model(collection, version).topics if version else []
        return pb.TopicModel(version=version, topics=topics, encoder=self._encoder.name)

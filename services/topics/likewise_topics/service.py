"""The topics service over gRPC."""

from collections.abc import Iterable, Iterator
from concurrent import futures
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain

import grpc
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import Message
from grpc import ServicerContext

from likewise.v1 import topics_pb2 as pb
from likewise.v1.ingest_pb2_grpc import IngestServiceStub
from likewise.v1.topics_pb2_grpc import TopicsServiceServicer, add_TopicsServiceServicer_to_server
from likewise.v1.types_pb2 import Array, Chunk, CollectionRef, Stored, TenantRef
from likewise_common.database import Database, open_database, stored_in
from likewise_common.platform.background import repeating, started
from likewise_common.platform.cores import CORES
from likewise_common.platform.executor import Executor
from likewise_common.platform.follower import SWEEP_EVERY_S, Follower, Handler
from likewise_common.platform.metrics import stage, watch_queue
from likewise_common.rpc import chunks
from likewise_common.rpc.arrays import pack, quantized
from likewise_common.rpc.server import serve
from likewise_common.settings import Settings
from likewise_common.text.words import Text
from likewise_topics import transfer
from likewise_topics.analyst import Analyst
from likewise_topics.features import analyze, features
from likewise_topics.forgetting import Forgetter
from likewise_topics.idling import encode_the_rest
from likewise_topics.model import Model
from likewise_topics.model_store import ModelStore
from likewise_topics.runtime import Encoder, Reranker, Static, catalog, static
from likewise_topics.store import Store
from likewise_topics.tasks import Tasks
from likewise_topics.training import DEFAULT_TOPICS, train
from likewise_topics.vectors import Vectors, encoded

_MAX_CORES = 8


@contextmanager
def run(settings: Settings, ingest: grpc.Channel, is_brief: bool = False) -> Iterator[str]:
    """Serve until the block ends, and yield the address."""
    models = Models(settings)
    # At least two, so that a tenant's long document cannot hold up all its others.
    executor = Executor(min(_MAX_CORES, max(2, CORES)))
    with open_database(settings, "topics") as database, closing(executor):
        loading = started(models.static.load)  # every summary needs it
        tasks = Tasks(executor, has_replicas=settings.database_url is not None)
        watch_queue("analysis", tasks.count_open)
        store, vectors, ingest_stub = Store(database), Vectors(database), IngestServiceStub(ingest)
        topic_models, forgetter = ModelStore(database), Forgetter(database, ingest_stub, executor.check_running)
        analyst = Analyst(store, topic_models, forgetter, ingest_stub, models.static, tasks, not is_brief)
        servicer = Servicer(database, analyst, topic_models, vectors, models, executor)
        handler = Handler(analyst.cursors, analyst.catch_up, analyst.catch_up, wants_all=True)
        with (
            repeating(Follower(ingest_stub, [handler]).sweep, SWEEP_EVERY_S),
            executor.when_idle(partial(encode_the_rest, store, analyst, vectors, models.encoder, ingest_stub)),
            closing(executor),  # before the idle work is waited for, which it stops
            serve(settings, add_TopicsServiceServicer_to_server, servicer) as address,
        ):
            yield address
        futures.wait([loading])


class Models:
    """None is loaded yet."""

    def __init__(self, settings: Settings) -> None:
        self.static = Static()
        self.encoder = Encoder(settings.encoder)
        self.reranker = Reranker(settings.reranker)
        for model, choice in ((self.encoder, settings.encoder), (self.reranker, settings.reranker)):
            if choice:
                model.fetch()  # so that a wrong name stops the start
        # A model of the operator's choice serves every language.
        self.multilingual_encoder = self.encoder if settings.encoder else Encoder(catalog.MULTILINGUAL_ENCODER)
        self.multilingual_reranker = self.reranker if settings.reranker else Reranker(catalog.MULTILINGUAL_RERANKER)


@dataclass
class Servicer(TopicsServiceServicer):
    _database: Database
    _analyst: Analyst
    _topic_models: ModelStore
    _vectors: Vectors
    _models: Models
    _executor: Executor

    def CatchUp(self, request: CollectionRef, context: ServicerContext) -> Empty:
        self._executor.note_call()  # more uploads are likely to follow
        self._analyst.catch_up(request)
        return Empty()

    def GetStored(self, request: TenantRef, context: ServicerContext) -> Stored:
        return stored_in(self._database, request.id)

    def GetProgress(self, request: CollectionRef, context: ServicerContext) -> pb.Progress:
        return self._analyst.progress(request)

    def GetTopicModel(self, request: pb.TopicModelRef, context: ServicerContext) -> pb.TopicModel:
        return self._describe(request.collection, request.version or self._analyst.current_version(request.collection))

    def TrainTopicModel(self, request: pb.TrainTopicModelRequest, context: ServicerContext) -> pb.TopicModel:
        return self._describe(request.collection, self._analyst.retrain(request.collection, request.topic_count))

    def ExportTopicModel(self, request: pb.TopicModelRef, context: ServicerContext) -> pb.StoredTopicModel:
        self._analyst.await_forgetting(request.collection)
        return transfer.exported(self._topic_models, request.collection, request.version)

    def ImportTopicModel(self, request: pb.ImportTopicModelRequest, context: ServicerContext) -> Empty:
        transfer.import_model(self._topic_models, request.collection, request.model)
        return Empty()

    def GetFeatures(self, request: pb.GetFeaturesRequest, context: ServicerContext) -> Iterator[Chunk]:
        collection, version = request.collection, request.topic_model.version
        model = self._topic_models.model(request.topic_model.collection, version) if version else None
        return self._chunks(features(self._analyst.analyses(collection, request.documents), model))

    def _chunks(self, messages: Iterable[Message]) -> Iterator[Chunk]:
        for chunk in chunks.split_each(message.SerializeToString() for message in messages):
            self._executor.note_call()
            yield chunk

    def FindConcepts(self, request: pb.FindConceptsRequest, context: ServicerContext) -> pb.Holders:
        return self._analyst.holders(request.collection, set(request.concepts))

    def Analyze(self, request: pb.AnalyzeRequest, context: ServicerContext) -> Iterator[Chunk]:
        self._executor.note_call()
        texts, stored = [Text(list(text.sentences), text.language) for text in request.texts], request.topic_model
        model = self._model_to_show(stored.collection, stored.version)
        model = train(texts, DEFAULT_TOPICS) if request.trains else model
        described = pb.TopicModel(version=stored.version, topics=model.topics if model else [])
        return self._chunks(chain([described], features(analyze(texts, self._models.static), model)))

    def GetModels(self, request: Empty, context: ServicerContext) -> pb.Models:
        models = self._models
        return pb.Models(
            static=static.NAME,
            encoder=models.encoder.name,
            multilingual_encoder=models.multilingual_encoder.name,
            reranker=models.reranker.name,
            multilingual_reranker=models.multilingual_reranker.name,
        )

    def Embed(self, request: pb.EmbedRequest, context: ServicerContext) -> Array:
        self._executor.note_call()
        if request.model == pb.EmbedRequest.MODEL_STATIC:
            return pack(quantized(self._models.static.embed(request.texts)))
        is_multilingual = request.model == pb.EmbedRequest.MODEL_MULTILINGUAL
        encoder = self._models.multilingual_encoder if is_multilingual else self._models.encoder
        spread = partial(self._executor.spread, request.collection.tenant)
        if request.texts:
            return pack(encoded(request.texts, encoder, spread, request.as_query))
        return pack(self._vectors.of(request.collection, request.parts, encoder, spread))

    def Rerank(self, request: pb.RerankRequest, context: ServicerContext) -> Array:
        self._executor.note_call()
        reranker = self._models.multilingual_reranker if request.multilingual else self._models.reranker
        with stage("rerank"):
            return pack(reranker.scores(request.query, request.texts, partial(self._executor.spread, request.tenant)))

    def _describe(self, collection: CollectionRef, version: int) -> pb.TopicModel:
        model = self._model_to_show(collection, version)
        return pb.TopicModel(version=version, topics=model.topics if model else [])

    def _model_to_show(self, collection: CollectionRef, version: int) -> Model | None:
        if not version:
            return None
        self._analyst.await_forgetting(collection)
        return self._topic_models.model(collection, version)

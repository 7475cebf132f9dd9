"""Fetching embeddings from topics: static ones for short texts, and contextual ones for shortlists."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

import numpy as np
from cachetools import TTLCache, cached
from google.protobuf.empty_pb2 import Empty

from likewise.v1.topics_pb2 import EmbedRequest, Models
from likewise.v1.topics_pb2_grpc import TopicsServiceStub
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.arrays import Floats, Integers, unit, unpack
from likewise_common.cache import Cache
from likewise_common.terms import hashes
from likewise_intent.corpus.document import Document, Part

TEXT_CACHE_MB = 32
# Topics may be restarted with another encoder.
_MODELS_HOLD_S = 10
_SENTENCES_AT_ONCE = 5_000


class Embedder:
    def __init__(self, topics: TopicsServiceStub) -> None:
        self._topics = topics
        self._texts = Cache[Floats](TEXT_CACHE_MB, lambda vectors: vectors.nbytes + 500)
        self.models = cached(TTLCache(1, _MODELS_HOLD_S), lock=threading.Lock())(self._models)

    def static(self, tenant: str, texts: Sequence[str]) -> Floats:
        """Unit vectors."""
        collection = CollectionRef(tenant=tenant)
        return self.of_texts(EmbedRequest(collection=collection, model=EmbedRequest.MODEL_STATIC, texts=texts))

    def encoder(self, collection: CollectionRef, languages: Iterable[str]) -> "Encoder":
        """The one that knows all these languages."""
        if set(languages) <= {"en"}:
            return Encoder(self.models().encoder, EmbedRequest.MODEL_ENGLISH, collection, self)
        return Encoder(self.models().multilingual_encoder, EmbedRequest.MODEL_MULTILINGUAL, collection, self)

    def of_texts(self, request: EmbedRequest, name: str = "") -> Floats:
        key = (request.collection.tenant, name, request.as_query, hashes(request.texts).tobytes())
        return self._texts.get_or_make(key, lambda: unit(self.quantized(request)))

    def quantized(self, request: EmbedRequest) -> Integers:
        return unpack(self._topics.Embed(request))

    def _models(self) -> Models:
        return self._topics.GetModels(Empty())


@dataclass(frozen=True)
class Encoder:
    """The contextual embeddings of one request, as unit vectors."""

    name: str
    _model: EmbedRequest.Model.ValueType
    _collection: CollectionRef
    _embedder: Embedder

    def within(self, collection: CollectionRef) -> "Encoder":
        """The same for another collection's documents, whose vectors are kept there."""
        return replace(self, _collection=collection)

    def of_texts(self, texts: Sequence[str], as_query: bool = False) -> Floats:
        request = EmbedRequest(collection=self._collection, model=self._model, texts=texts, as_query=as_query)
        return self._embedder.of_texts(request, self.name)

    def of_parts(self, parts: Sequence[Part]) -> list[Floats]:
        """No part may be empty."""
        missing = [
            (document, row) for document, rows in parts for row in rows.tolist() if row not in self._known(document)
        ]
        for start in range(0, len(missing), _SENTENCES_AT_ONCE):
            some = missing[start : start + _SENTENCES_AT_ONCE]
            for (document, row), vector in zip(some, self._embedder.quantized(self._request(some)), strict=True):
                self._known(document)[row] = vector
        return [unit(np.array([self._known(document)[row] for row in rows.tolist()])) for document, rows in parts]

    def _known(self, document: Document) -> dict[int, Integers]:
        return document.contextual.setdefault(self.name, {})

    def _request(self, sentences: Sequence[tuple[Document, int]]) -> EmbedRequest:
        request = EmbedRequest(collection=self._collection, model=self._model)
        for document, own in groupby(sentences, key=itemgetter(0)):
            rows = [row for _, row in own]
            texts = [document.sentences[row] for row in rows]
            if document.content_hash:
                request.parts.add(content_hash=document.content_hash, indexes=rows, texts=texts)
            else:
                request.texts.extend(texts)
        return request

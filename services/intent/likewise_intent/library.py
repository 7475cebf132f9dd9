"""Fetching documents from ingest and their features from topics."""

from collections.abc import Sequence

from likewise.v1 import ingest_pb2, topics_pb2
from likewise.v1.ingest_pb2_grpc import IngestServiceStub
from likewise.v1.topics_pb2_grpc import TopicsServiceStub
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.cache import Cache
from likewise_common.content import sentence_texts
from likewise_common.errors import NotFoundError, TooLargeError, quoted
from likewise_common.limits import MAX_SUMMARY_DOCUMENTS
from likewise_common.rpc import chunks
from likewise_intent.document import Document

DOCUMENT_CACHE_MB = 384
MAX_SENTENCES = 500_000


class Library:
    def __init__(self, ingest: IngestServiceStub, topics: TopicsServiceStub) -> None:
        self._ingest = ingest
        self._topics = topics
        self._documents = Cache[Document](DOCUMENT_CACHE_MB, Document.size_in_bytes)

    def check_collection(self, collection: CollectionRef) -> None:
        self._ingest.GetCollection(collection)

    def topic_model(self, collection: CollectionRef, version: int) -> topics_pb2.TopicModel:
        """Version 0 is the current one."""
        return self._topics.GetTopicModel(topics_pb2.TopicModelRef(collection=collection, version=version))

    def existing(self, collection: CollectionRef, ids: Sequence[str]) -> dict[str, ingest_pb2.Document]:
        if not ids:
            return {}
        request = ingest_pb2.ListDocumentsRequest(collection=collection, ids=ids)
        return {document.id: document for document in self._ingest.ListDocuments(request).documents}

    def everything(self, collection: CollectionRef) -> list[ingest_pb2.Document]:
        documents = self._ingest.ListDocuments(ingest_pb2.ListDocumentsRequest(collection=collection)).documents
        if len(documents) > MAX_SUMMARY_DOCUMENTS:
            raise TooLargeError(
                f"The collection has over {MAX_SUMMARY_DOCUMENTS:,} documents. Name some in `documents`."
            )
        return list(documents)

    def find(self, collection: CollectionRef, ids: Sequence[str]) -> list[ingest_pb2.Document]:
        """Asked on every request, because a cached document may have been deleted since."""
        found = self.existing(collection, ids)
        for id_ in ids:
            if id_ not in found:
                raise NotFoundError(
                    f"The collection has no document {quoted(id_)}. List its documents to see their ids."
                )
        return [found[id_] for id_ in ids]

    def load(self, collection: CollectionRef, entries: Sequence[ingest_pb2.Document], version: int) -> list[Document]:
        """Waits for the analysis of these documents, and of no others."""
        if sum(entry.sentence_count for entry in entries) > MAX_SENTENCES:
            raise TooLargeError(f"These documents have over {MAX_SENTENCES:,} sentences in all. Ask for fewer at once.")
        key = (collection.tenant, collection.id, version)
        documents = {entry.id: document for entry in entries if (document := self._documents.get((*key, entry.id)))}
        if missing := [entry for entry in entries if entry.id not in documents]:
            request = topics_pb2.GetFeaturesRequest(
                topic_model=topics_pb2.TopicModelRef(collection=collection, version=version),
                documents=[entry.id for entry in missing],
            )
            for entry, data in zip(missing, chunks.join(self._topics.GetFeatures(request)), strict=True):
                content = self._ingest.GetDocument(ingest_pb2.DocumentRef(collection=collection, id=entry.id)).content
                document = Document.of(entry.id, entry.name, content, topics_pb2.Features.FromString(data))
                documents[entry.id] = self._documents.put((*key, entry.id), document)
        return [documents[entry.id] for entry in entries]

    def read(self, text: str) -> tuple[Document, topics_pb2.TopicModel]:
        """A text outside any collection, which is neither stored nor cached."""
        content = self._ingest.Read(ingest_pb2.Source(name="text", text=text))
        (data,) = chunks.join(self._topics.Analyze(topics_pb2.AnalyzeRequest(sentences=sentence_texts(content))))
        response = topics_pb2.AnalyzeResponse.FromString(data)
        return Document.of("text", "text", content, response.features), response.topic_model

"""Analyses and topic models in the database."""

from collections.abc import Iterable
from typing import NamedTuple

import sqlalchemy as sa

from likewise.v1.topics_pb2 import Analysis
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.cache import Cache
from likewise_common.database import Database, in_collection
from likewise_common.errors import NotFoundError
from likewise_topics.encoder import ENCODER
from likewise_topics.model import Model
from likewise_topics.tables import analyses, models


class Training(NamedTuple):
    """What a version of the topic model was trained with. Version 0 stands for no model."""

    version: int
    topic_count: int
    content_hashes: frozenset[str]


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._models = Cache[Model](128, lambda model: 3 * model.topic_words.nbytes + 200 * len(model.stems) + 10_000)

    def collections(self) -> set[tuple[str, str]]:
        """The tenant and id of every collection of which anything is stored."""
        query = sa.union(*(sa.select(table.c.tenant, table.c.collection) for table in (analyses, models)))
        with self._database.reading() as connection:
            return {(row.tenant, row.collection) for row in connection.execute(query)}

    def delete_collection(self, collection: CollectionRef) -> None:
        with self._database.deleting() as connection:
            for table in (analyses, models):
                connection.execute(table.delete().where(in_collection(table, collection)))

    def analyzed(self, collection: CollectionRef) -> set[str]:
        query = sa.select(analyses.c.content_hash).where(in_collection(analyses, collection)).filter_by(encoder=ENCODER)
        with self._database.reading() as connection:
            return set(connection.scalars(query))

    def analysis(self, tenant: str, content_hash: str) -> Analysis | None:
        """From any of the tenant's collections, but never another tenant's, whom the speed would give away."""
        query = sa.select(analyses.c.analysis).filter_by(tenant=tenant, content_hash=content_hash, encoder=ENCODER)
        with self._database.reading() as connection:
            data = connection.scalar(query.limit(1))
        return None if data is None else Analysis.FromString(data)

    def put_analysis(self, collection: CollectionRef, content_hash: str, analysis: Analysis) -> None:
        key = {"tenant": collection.tenant, "collection": collection.id, "content_hash": content_hash}
        with self._database.writing() as connection:
            connection.execute(analyses.delete().filter_by(**key))
            connection.execute(analyses.insert().values(**key, encoder=ENCODER, analysis=analysis.SerializeToString()))

    def delete_analyses(self, collection: CollectionRef, content_hashes: Iterable[str]) -> None:
        with self._database.deleting() as connection:
            for content_hash in content_hashes:
                connection.execute(
                    analyses.delete().where(in_collection(analyses, collection)).filter_by(content_hash=content_hash)
                )

    def last_training(self, collection: CollectionRef) -> Training:
        with self._database.reading() as connection:
            return _last_training(connection, collection)

    def model(self, collection: CollectionRef, version: int) -> Model:
        def load() -> Model:
            query = sa.select(models.c.model).where(in_collection(models, collection)).filter_by(version=version)
            with self._database.reading() as connection:
                data = connection.scalar(query)
            if data is None:
                raise NotFoundError(f"The collection has no topic model {version}. Get its topics for the current one.")
            return Model.from_bytes(data)

        return self._models.get_or_make((collection.tenant, collection.id, version), load)

    def put_model(self, collection: CollectionRef, model: Model, training: Training) -> int:
        """Store a model under `training.version` or a later one, and return the version."""
        with self._database.writing() as connection:
            last = _last_training(connection, collection)
            if last.version >= training.version and last[1:] == training[1:]:
                return last.version  # another process has just trained the same model
            connection.execute(
                models.insert().values(
                    tenant=collection.tenant,
                    collection=collection.id,
                    version=last.version + 1,
                    topic_count=training.topic_count,
                    trained_on=sorted(training.content_hashes),
                    model=model.to_bytes(),
                )
            )
            return last.version + 1


def _last_training(connection: sa.Connection, collection: CollectionRef) -> Training:
    query = sa.select(*models.c["version", "topic_count", "trained_on"]).where(in_collection(models, collection))
    row = connection.execute(query.order_by(models.c.version.desc()).limit(1)).first()
    return Training(row.version, row.topic_count, frozenset(row.trained_on)) if row else Training(0, 0, frozenset())

"""Analyses and topic models in the database."""

import random
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import sqlalchemy as sa

from likewise.v1.topics_pb2 import Analysis
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.cache import Cache
from likewise_common.database import Database, given, in_collection, in_given_collection
from likewise_common.errors import NotFoundError
from likewise_topics.features import VERSION
from likewise_topics.model import Model
from likewise_topics.tables import analyses, models

_AMONG = analyses.c.content_hash.in_(sa.bindparam("among", expanding=True))
_VERSIONS = sa.select(analyses.c.content_hash, analyses.c.version).where(in_given_collection(analyses))
_SOME_VERSIONS = _VERSIONS.where(_AMONG)
_ANALYSES = sa.select(analyses.c.content_hash, analyses.c.analysis).where(
    in_given_collection(analyses), analyses.c.version == VERSION, _AMONG
)
_ANY_ANALYSIS = (
    sa.select(analyses.c.analysis)
    .filter_by(tenant=sa.bindparam("tenant"), content_hash=sa.bindparam("content_hash"), version=VERSION)
    .limit(1)
)
_DELETE = analyses.delete().where(in_given_collection(analyses), _AMONG)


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
        with self._database.deleting(collection.tenant) as connection:
            for table in (analyses, models):
                connection.execute(table.delete().where(in_collection(table, collection)))

    def analyzed(self, collection: CollectionRef, among: Iterable[str] | None = None) -> dict[str, bool]:
        """The content hashes that have an analysis, and whether it is of today's version."""
        query = _VERSIONS if among is None else _SOME_VERSIONS
        with self._database.reading() as connection:
            rows = connection.execute(query, given(collection, among=list(among or ())))
            return {content_hash: version == VERSION for content_hash, version in rows}

    def analyses(self, collection: CollectionRef, content_hashes: Iterable[str]) -> dict[str, bytes]:
        """Those that there are, serialized."""
        with self._database.reading() as connection:
            rows = connection.execute(_ANALYSES, given(collection, among=list(content_hashes)))
            return {row.content_hash: row.analysis for row in rows}

    def analysis(self, tenant: str, content_hash: str) -> Analysis | None:
        """From any of the tenant's collections, but never another tenant's, whom the speed would give away."""
        with self._database.reading() as connection:
            data = connection.scalar(_ANY_ANALYSIS, {"tenant": tenant, "content_hash": content_hash})
        return None if data is None else Analysis.FromString(data)

    def put_analysis(self, collection: CollectionRef, content_hash: str, analysis: Analysis) -> None:
        key = {"tenant": collection.tenant, "collection": collection.id, "content_hash": content_hash}
        data = analysis.SerializeToString()
        with self._database.writing(collection.tenant) as connection:
            connection.execute(_DELETE, given(collection, among=[content_hash]))
            connection.execute(analyses.insert(), key | {"version": VERSION, "filled_by": "", "analysis": data})

    def delete_analyses(self, collection: CollectionRef, content_hashes: Iterable[str]) -> None:
        with self._database.deleting(collection.tenant) as connection:
            for content_hash in content_hashes:
                connection.execute(_DELETE, given(collection, among=[content_hash]))

    def unfilled(self, encoder: str) -> Iterator[tuple[CollectionRef, set[str]]]:
        """The content hashes that lack some of this encoder's vectors. Replicas get the collections in other orders."""
        is_unfilled = analyses.c.filled_by != encoder
        with self._database.reading() as connection:
            found = connection.execute(sa.select(*analyses.c["tenant", "collection"]).where(is_unfilled).distinct())
            collections = [CollectionRef(tenant=tenant, id=id_) for tenant, id_ in found]
        for collection in random.sample(collections, len(collections)):
            select = sa.select(analyses.c.content_hash).where(in_collection(analyses, collection), is_unfilled)
            with self._database.reading() as connection:
                content_hashes = set(connection.scalars(select))
            yield collection, content_hashes

    def mark_filled(self, collection: CollectionRef, content_hash: str, encoder: str) -> None:
        update = analyses.update().where(in_collection(analyses, collection)).filter_by(content_hash=content_hash)
        with self._database.writing(collection.tenant) as connection:
            connection.execute(update.values(filled_by=encoder))

    def last_training(self, collection: CollectionRef) -> Training:
        with self._database.reading() as connection:
            return _last_training(connection, collection)

    def training(self, collection: CollectionRef, version: int) -> Training:
        """Version 0 asks for the last."""
        with self._database.reading() as connection:
            return _last_training(connection, collection, version)

    def model(self, collection: CollectionRef, version: int) -> Model:
        def column(wanted: sa.Column[Any]) -> Any:
            with self._database.reading() as connection:
                value = connection.scalar(sa.select(wanted).where(_is_version(collection, version)))
            if value is None:
                raise NotFoundError(f"The collection has no topic model {version}. Get its topics for the current one.")
            return value

        key = (collection.tenant, collection.id, version, column(models.c.edition))
        return self._models.get_or_make(key, lambda: Model.from_bytes(column(models.c.model)))

    def put_model(self, collection: CollectionRef, model: Model, training: Training) -> int:
        """Store a model under `training.version` or a later one, and return the version."""
        data = model.to_bytes()
        with self._database.writing(collection.tenant) as connection:
            last = _last_training(connection, collection)
            if last.version >= training.version and last[1:] == training[1:]:
                return last.version  # another process has just trained the same model
            _insert_model(connection, collection, data, training._replace(version=last.version + 1), edition=0)
            return last.version + 1

    def replace_model(self, collection: CollectionRef, model: Model, training: Training) -> None:
        """Store a model under exactly `training.version`."""
        data = model.to_bytes()
        with self._database.writing(collection.tenant) as connection:
            delete = models.delete().where(_is_version(collection, training.version))
            edition = connection.scalar(delete.returning(models.c.edition))
            _insert_model(connection, collection, data, training, 0 if edition is None else edition + 1)

    def trained_on(self, collection: CollectionRef) -> set[str]:
        """The content hash of every document whose words some version holds."""
        with self._database.reading() as connection:
            hashes = connection.scalars(sa.select(models.c.trained_on).where(in_collection(models, collection)))
            return set[str]().union(*hashes)

    def forget(self, collection: CollectionRef, content_hashes: set[str], spellings: Mapping[str, str]) -> None:
        """Keep only these stems in the versions that were trained on any of these documents."""
        with self._database.deleting(collection.tenant) as connection:
            query = sa.select(*models.c["version", "edition", "trained_on"]).where(in_collection(models, collection))
            for row in connection.execute(query).all():
                if not content_hashes.isdisjoint(row.trained_on):
                    is_row = _is_version(collection, row.version)
                    model = Model.from_bytes(connection.scalars(sa.select(models.c.model).where(is_row)).one())
                    change = models.update().values(
                        trained_on=sorted(set(row.trained_on) - content_hashes),
                        edition=row.edition + 1,
                        model=model.limited_to(spellings).to_bytes(),
                    )
                    connection.execute(change.where(is_row))


def _is_version(collection: CollectionRef, version: int) -> sa.ColumnElement[bool]:
    return sa.and_(in_collection(models, collection), models.c.version == version)


def _insert_model(
    connection: sa.Connection, collection: CollectionRef, data: bytes, training: Training, edition: int
) -> None:
    connection.execute(
        models.insert().values(
            tenant=collection.tenant,
            collection=collection.id,
            version=training.version,
            topic_count=training.topic_count,
            trained_on=sorted(training.content_hashes),
            edition=edition,
            model=data,
        )
    )


def _last_training(connection: sa.Connection, collection: CollectionRef, version: int = 0) -> Training:
    among = _is_version(collection, version) if version else in_collection(models, collection)
    query = sa.select(*models.c["version", "topic_count", "trained_on"]).where(among)
    row = connection.execute(query.order_by(models.c.version.desc()).limit(1)).first()
    return Training(row.version, row.topic_count, frozenset(row.trained_on)) if row else Training(0, 0, frozenset())

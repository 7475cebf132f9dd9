"""A topic model's words and documents get rows of their own, and analyses an index of their concepts.

The analyses are made again, as their version has risen, and the tally of words is made in the background.
"""

import io
import json
import zlib
from collections import defaultdict
from typing import Any

import numpy as np
import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("topics_analyses", sa.Column("document", sa.String))
    op.create_index(
        "topics_analyses_by_document", "topics_analyses", ["tenant", "collection", "document", "content_hash"]
    )
    op.create_index("topics_analyses_by_filling", "topics_analyses", ["filled_by"])
    _create(
        "topics_concepts",
        sa.Column("content_hash", sa.String, primary_key=True),
        sa.Column("hashes", sa.LargeBinary, nullable=False),
        _part_of("topics_analyses", "content_hash"),
    )
    parts = _create(
        "topics_model_parts",
        sa.Column("version", sa.Integer, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
        _part_of("topics_models", "version"),
    )
    trained_on = _create(
        "topics_trained_on",
        sa.Column("content_hash", sa.String, primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True),
        _part_of("topics_models", "version"),
        sqlite_with_rowid=False,
    )
    _create(
        "topics_tallied",
        sa.Column("document", sa.String, primary_key=True),
        sa.Column("content_hash", sa.String, nullable=False),
        sa.Column("words", sa.LargeBinary, nullable=False),
        sa.Index("topics_tallied_by_content", "content_hash", "tenant", "collection", "document"),
    )
    _create(
        "topics_words",
        sa.Column("stem", sa.String, primary_key=True),
        sa.Column("spelling", sa.String, primary_key=True),
        sa.Column("documents", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.add_column("topics_models", sa.Column("checked", sa.Integer))
    op.add_column("topics_models", sa.Column("is_new", sa.Boolean, nullable=False, server_default=sa.true()))
    _split_models(parts, trained_on)
    op.drop_column("topics_models", "trained_on")
    op.drop_column("topics_models", "model")


def _create(name: str, *items: Any, **options: Any) -> sa.Table:
    owner = (sa.Column(column, sa.String, primary_key=True) for column in ("tenant", "collection"))
    return op.create_table(name, *owner, *items, **options)


def _part_of(table: str, column: str) -> sa.ForeignKeyConstraint:
    columns = ["tenant", "collection", column]
    return sa.ForeignKeyConstraint(columns, [f"{table}.{own}" for own in columns], ondelete="CASCADE")


def _split_models(parts: sa.Table, trained_on: sa.Table) -> None:
    connection = op.get_bind()
    names = ("tenant", "collection", "version")
    old = (sa.column("trained_on", sa.JSON), sa.column("model", sa.LargeBinary))
    models = sa.table("topics_models", *map(sa.column, (*names, "checked")), *old)
    for row in connection.execute(sa.select(*models.c[names])).all():
        key = row._asdict()
        content_hashes, data = connection.execute(sa.select(*old).filter_by(**key)).one()
        weights, words = io.BytesIO(), defaultdict(list)
        with np.load(io.BytesIO(data)) as saved:
            np.savez_compressed(weights, counts=saved["counts"], topic_words=saved["topic_words"])
            for column, word in enumerate(zip(saved["stems"].tolist(), saved["spellings"].tolist(), strict=True)):
                if word[0]:
                    words[1 + zlib.crc32(word[0].encode()) % 256].append((column, *word))
        split = {0: weights.getvalue()} | {number: json.dumps(own).encode() for number, own in words.items()}
        connection.execute(parts.insert(), [key | {"number": number, "data": own} for number, own in split.items()])
        if content_hashes:
            connection.execute(trained_on.insert(), [key | {"content_hash": own} for own in content_hashes])
        is_borrowed = row.collection.startswith("int_") and not content_hashes
        # Emptied, since PostgreSQL leaves the values of a dropped column on the disk.
        emptied: dict[str, object] = {"checked": None if is_borrowed else 0, "trained_on": [], "model": b""}
        connection.execute(models.update().filter_by(**key).values(emptied))

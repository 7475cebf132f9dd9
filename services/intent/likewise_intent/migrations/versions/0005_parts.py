"""Revisions share the parts that they have in common, where each held the whole intent."""

from itertools import groupby

import sqlalchemy as sa
from alembic import op

from likewise.v1.intent_pb2 import Intent
from likewise_intent.intents.parts import Part, difference

revision = "0005"
down_revision = "0004"

_STILL = 2**31 - 1


def upgrade() -> None:
    intents = op.create_table(
        "intents",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("collection", sa.String, primary_key=True),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("created_at", sa.String, nullable=False),
    )
    op.create_index("ix_intents_id", "intents", ["tenant", "id"])
    parts = op.create_table(
        "intent_parts",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("collection", sa.String, primary_key=True),
        sa.Column("intent", sa.String, primary_key=True),
        sa.Column("last", sa.Integer, primary_key=True),
        sa.Column("field", sa.Integer, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("first", sa.Integer, nullable=False),
        sa.Column("document", sa.String),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant", "collection", "intent"],
            ["intents.tenant", "intents.collection", "intents.id"],
            ondelete="CASCADE",
        ),
    )
    connection = op.get_bind()
    old = sa.Table("intent_revisions", sa.MetaData(), autoload_with=connection)
    listed = sa.select(*old.c["tenant", "collection", "id", "revision", "created_at"]).order_by(*old.primary_key)
    for (tenant, collection, id_), own in groupby(connection.execute(listed).all(), key=lambda row: row[:3]):
        revisions, home = list(own), {"tenant": tenant, "collection": collection}
        head = {"id": id_, "revision": revisions[-1].revision, "created_at": revisions[0].created_at}
        connection.execute(intents.insert(), home | head)
        firsts: dict[Part, int] = {}
        spans = []
        for row in revisions:  # one at a time, since together they may take gigabytes
            data = connection.scalars(sa.select(old.c.intent).filter_by(**home, id=id_, revision=row.revision)).one()
            gone, added = difference(firsts, Intent.FromString(data))
            spans += [(part, firsts.pop(part), row.revision - 1) for part in gone]
            firsts |= dict.fromkeys(added, row.revision)
        spans += [(part, first, _STILL) for part, first in firsts.items()]
        rows = [part._asdict() | {"first": first, "last": last} for part, first, last in spans]
        connection.execute(parts.insert().values(**home, intent=id_), rows)
    op.drop_table("intent_revisions")

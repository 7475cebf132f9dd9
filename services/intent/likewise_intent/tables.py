"""The table that intent owns."""

import sqlalchemy as sa

metadata = sa.MetaData()

# An intent is its revisions. Rows are added and deleted, never changed.
revisions = sa.Table(
    "intent_revisions",
    metadata,
    sa.Column("tenant", sa.String, primary_key=True),
    sa.Column("collection", sa.String, primary_key=True),
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("revision", sa.Integer, primary_key=True),
    sa.Column("created_at", sa.String, nullable=False),
    sa.Column("intent", sa.LargeBinary, nullable=False),  # a serialized likewise.v1.Intent
)

"""The table that the gateway owns."""

import sqlalchemy as sa

metadata = sa.MetaData()

keys = sa.Table(
    "gateway_keys",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("tenant", sa.String, nullable=False),
    sa.Column("key_hash", sa.String, nullable=False),
    sa.Column("created_at", sa.String, nullable=False),
    sa.UniqueConstraint("key_hash", name="gateway_keys_once"),
)

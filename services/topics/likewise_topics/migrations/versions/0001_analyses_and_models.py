"""Analyses and topic models."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "topics_analyses",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("collection", sa.String, primary_key=True),
        sa.Column("content_hash", sa.String, primary_key=True),
        sa.Column("encoder", sa.String, primary_key=True),
        sa.Column("analysis", sa.LargeBinary, nullable=False),
        sa.Index("topics_analyses_by_content", "tenant", "content_hash"),
    )
    op.create_table(
        "topics_models",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("collection", sa.String, primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True),
        sa.Column("topic_count", sa.Integer, nullable=False),
        sa.Column("trained_on", sa.JSON, nullable=False),
        sa.Column("edition", sa.Integer, nullable=False),
        sa.Column("model", sa.LargeBinary, nullable=False),
    )

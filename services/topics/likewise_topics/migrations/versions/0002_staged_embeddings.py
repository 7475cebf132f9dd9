"""Analyses hold a static embedding, and contextual ones are kept apart. The old analyses are made again."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.drop_table("topics_analyses")
    op.create_table(
        "topics_analyses",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("collection", sa.String, primary_key=True),
        sa.Column("content_hash", sa.String, primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("filled_by", sa.String, nullable=False),
        sa.Column("analysis", sa.LargeBinary, nullable=False),
        sa.Index("topics_analyses_by_content", "tenant", "content_hash"),
    )
    op.create_table(
        "topics_vectors",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("content_hash", sa.String, primary_key=True),
        sa.Column("encoder", sa.String, primary_key=True),
        sa.Column("block", sa.Integer, primary_key=True),
        sa.Column("collection", sa.String, primary_key=True),
        sa.Column("offsets", sa.LargeBinary, nullable=False),
        sa.Column("vectors", sa.LargeBinary, nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant", "collection", "content_hash"],
            ["topics_analyses.tenant", "topics_analyses.collection", "topics_analyses.content_hash"],
            ondelete="CASCADE",
        ),
    )

"""Jobs and their documents."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "jobs",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("collection", sa.String, primary_key=True),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("intent", sa.String),
        sa.Column("revision", sa.Integer),
        sa.Column("examples", sa.JSON, nullable=False),
        sa.Column("inputs", sa.LargeBinary, nullable=False),
        sa.Column("paql", sa.LargeBinary),
        sa.Column("state", sa.String, nullable=False, index=True),
        sa.Column("reason", sa.String),
        sa.Column("total", sa.Integer, nullable=False),
        sa.Column("succeeded", sa.Integer, nullable=False),
        sa.Column("failed", sa.Integer, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("created_at", sa.String, nullable=False),
        sa.Column("finished_at", sa.String),
        sa.Column("checked", sa.Integer, nullable=False),
        sa.Column("turn_at", sa.Double, nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant", "collection", "intent", "revision"],
            [f"intent_revisions.{name}" for name in ("tenant", "collection", "id", "revision")],
            ondelete="CASCADE",
        ),
    )
    op.create_table(
        "job_documents",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("collection", sa.String, primary_key=True),
        sa.Column("job", sa.String, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("document", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("sentence_count", sa.Integer, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("lease", sa.String),
        sa.Column("leased_until", sa.Double, nullable=False),
        sa.Column("lapses", sa.Integer, nullable=False),
        sa.Column("result", sa.LargeBinary),
        sa.ForeignKeyConstraint(
            ["tenant", "collection", "job"], ["jobs.tenant", "jobs.collection", "jobs.id"], ondelete="CASCADE"
        ),
    )
    op.create_index("ix_job_documents_state", "job_documents", ["tenant", "collection", "job", "state", "position"])

"""Which document each revision changed. Whoever asks about an earlier revision is given the whole list."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "ingest_changes",
        sa.Column("tenant", sa.String, primary_key=True),
        sa.Column("collection", sa.String, primary_key=True),
        sa.Column("revision", sa.Integer, primary_key=True),
        sa.Column("document", sa.String, nullable=False),
        sa.ForeignKeyConstraint(
            ["tenant", "collection"], ["ingest_collections.tenant", "ingest_collections.id"], ondelete="CASCADE"
        ),
        sqlite_with_rowid=False,
    )

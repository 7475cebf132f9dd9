"""Lets a deletion find the replies to erase, even those of calls that are still under way."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("gateway_replies", sa.Column("deleted_meanwhile", sa.String, nullable=False, server_default=""))
    op.create_index("gateway_replies_by_collection", "gateway_replies", ["tenant", "collection"])

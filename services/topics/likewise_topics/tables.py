"""The tables that topics owns."""

import sqlalchemy as sa

metadata = sa.MetaData()

analyses = sa.Table(
    "topics_analyses",
    metadata,
    sa.Column("tenant", sa.String, primary_key=True),
    sa.Column("collection", sa.String, primary_key=True),
    sa.Column("content_hash", sa.String, primary_key=True),
    sa.Column("version", sa.Integer, nullable=False),  # features.VERSION
    sa.Column("filled_by", sa.String, nullable=False),  # the encoder that has made all its vectors, or empty
    sa.Column("analysis", sa.LargeBinary, nullable=False),  # a serialized likewise.v1.Analysis
    sa.Index("topics_analyses_by_content", "tenant", "content_hash"),
)

vectors = sa.Table(
    "topics_vectors",
    metadata,
    sa.Column("tenant", sa.String, primary_key=True),
    sa.Column("content_hash", sa.String, primary_key=True),
    sa.Column("encoder", sa.String, primary_key=True),
    sa.Column("block", sa.Integer, primary_key=True),
    sa.Column("collection", sa.String, primary_key=True),
    sa.Column("offsets", sa.LargeBinary, nullable=False),  # a byte for each of the block's sentences that has a vector
    sa.Column("vectors", sa.LargeBinary, nullable=False),  # theirs, quantized, one after another
    sa.ForeignKeyConstraint(
        ["tenant", "collection", "content_hash"],
        list(analyses.c["tenant", "collection", "content_hash"]),
        ondelete="CASCADE",
    ),
)

models = sa.Table(
    "topics_models",
    metadata,
    sa.Column("tenant", sa.String, primary_key=True),
    sa.Column("collection", sa.String, primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True),
    sa.Column("topic_count", sa.Integer, nullable=False),
    sa.Column("trained_on", sa.JSON, nullable=False),  # the documents' content hashes
    sa.Column("edition", sa.Integer, nullable=False),  # rises when deleted documents' words are taken out
    sa.Column("model", sa.LargeBinary, nullable=False),  # Model.to_bytes
)

# What counts as a tenant's storage, by kind. The rest is analysis, which grows only as the documents do.
COUNTED = {"topic_models": [models]}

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
    sa.Column("document", sa.String),  # the one that it was made for
    sa.Index("topics_analyses_by_content", "tenant", "content_hash"),
    sa.Index("topics_analyses_by_document", "tenant", "collection", "document", "content_hash"),
    sa.Index("topics_analyses_by_filling", "filled_by"),
)

# The low 32 bits of the hashes of an analysis's concepts, which are little enough to search through.
concepts = sa.Table(
    "topics_concepts",
    metadata,
    sa.Column("tenant", sa.String, primary_key=True),
    sa.Column("collection", sa.String, primary_key=True),
    sa.Column("content_hash", sa.String, primary_key=True),
    sa.Column("hashes", sa.LargeBinary, nullable=False),
    sa.ForeignKeyConstraint(
        ["tenant", "collection", "content_hash"],
        list(analyses.c["tenant", "collection", "content_hash"]),
        ondelete="CASCADE",
    ),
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
    sa.Column("edition", sa.Integer, nullable=False),  # rises when deleted documents' words are taken out
    # It has no word of a document that had gone by this revision. Null for one that a saved intent brought along.
    sa.Column("checked", sa.Integer),
    sa.Column("is_new", sa.Boolean, nullable=False, server_default=sa.true()),  # its documents may not be tallied
)

model_parts = sa.Table(
    "topics_model_parts",
    metadata,
    sa.Column("tenant", sa.String, primary_key=True),
    sa.Column("collection", sa.String, primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True),
    # Part 0 is Model.weights_to_bytes. Any other is JSON: the column, stem and spelling of some of its words.
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
    sa.ForeignKeyConstraint(
        ["tenant", "collection", "version"], list(models.c["tenant", "collection", "version"]), ondelete="CASCADE"
    ),
)

trained_on = sa.Table(
    "topics_trained_on",
    metadata,
    sa.Column("tenant", sa.String, primary_key=True),
    sa.Column("collection", sa.String, primary_key=True),
    sa.Column("content_hash", sa.String, primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True),
    sa.ForeignKeyConstraint(
        ["tenant", "collection", "version"], list(models.c["tenant", "collection", "version"]), ondelete="CASCADE"
    ),
    sqlite_with_rowid=False,
)

# The documents whose words are in the tally below. Their text is gone by the time that they must be taken off it.
tallied = sa.Table(
    "topics_tallied",
    metadata,
    sa.Column("tenant", sa.String, primary_key=True),
    sa.Column("collection", sa.String, primary_key=True),
    sa.Column("document", sa.String, primary_key=True),
    sa.Column("content_hash", sa.String, nullable=False),
    sa.Column("words", sa.LargeBinary, nullable=False),  # compressed JSON: each stem and spelling
    # With the collection first, SQLite would go through all of this index to find a few documents by id.
    sa.Index("topics_tallied_by_content", "content_hash", "tenant", "collection", "document"),
)

words = sa.Table(
    "topics_words",
    metadata,
    sa.Column("tenant", sa.String, primary_key=True),
    sa.Column("collection", sa.String, primary_key=True),
    sa.Column("stem", sa.String, primary_key=True),
    sa.Column("spelling", sa.String, primary_key=True),
    sa.Column("documents", sa.Integer, nullable=False),  # how many have it
    sqlite_with_rowid=False,
)

# What counts as a tenant's storage, by kind. The rest is analysis, which grows only as the documents do.
COUNTED = {"topic_models": [models, model_parts, trained_on]}

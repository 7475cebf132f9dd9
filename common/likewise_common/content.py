"""Reading ingest's Content message."""

from likewise.v1.ingest_pb2 import Content


def sentence_texts(content: Content) -> list[str]:
    text = content.text  # each access decodes the whole text again
    return [text[start:end] for start, end in zip(content.sentences.starts, content.sentences.ends, strict=True)]

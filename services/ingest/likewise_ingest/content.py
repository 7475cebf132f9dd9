"""A document's content, from its text, its paragraphs or its sentences."""

from collections.abc import Sequence
from itertools import pairwise

from likewise.v1.ingest_pb2 import Content
from likewise_ingest.blocks import Block, text_blocks
from likewise_ingest.language import LANGUAGES, detect_language
from likewise_ingest.paragraphs import Reading, joined
from likewise_ingest.refusal import MAX_SENTENCE_CHARACTERS, MAX_SENTENCES, Excess, Refusal, check_count
from likewise_ingest.sentences import sentence_spans


def from_text(text: str) -> Content:
    """Plain text, which is kept exactly."""
    return _from_blocks(text, text_blocks(text))


def from_reading(reading: Reading) -> Content:
    text, blocks, _ = joined(reading.paragraphs)
    return _from_blocks(text, blocks)


def _from_blocks(text: str, blocks: list[Block]) -> Content:
    check_count(sum(not block.is_heading for block in blocks), MAX_SENTENCES, "sentences")
    language = detect_language(text)
    content = Content(text=text, language=language)
    only_headings = all(block.is_heading for block in blocks)
    for block in blocks:
        is_heading = block.is_heading and not only_headings
        spans = content.headings if is_heading else content.sentences
        for span in [block] if is_heading else sentence_spans(text, block, language):
            spans.starts.append(span.start)
            spans.ends.append(span.end)
            check_count(len(spans.starts), MAX_SENTENCES, "sentences")
    return content


def from_sentences(sentences: Sequence[str]) -> Content:
    check_count(len(sentences), MAX_SENTENCES, "sentences")
    text = "\n".join(sentences)
    content, start = Content(text=text, language=detect_language(text)), 0
    for index, sentence in enumerate(sentences):
        if len(sentence) > MAX_SENTENCE_CHARACTERS:
            raise Excess(f"has over {MAX_SENTENCE_CHARACTERS:,} characters in sentence {index}. Split that sentence.")
        content.sentences.starts.append(start)
        content.sentences.ends.append(start + len(sentence))
        start += len(sentence) + 1
    return content


def checked(content: Content) -> Content:
    """Everything that the other services take for granted in what was read here."""
    sentences, headings = (list(zip(s.starts, s.ends, strict=True)) for s in (content.sentences, content.headings))
    check_count(len(sentences), MAX_SENTENCES, "sentences")
    check_count(len(headings), MAX_SENTENCES, "headings")
    if not sentences:
        raise Refusal("has no sentences.")
    if max(end - start for start, end in sentences) > MAX_SENTENCE_CHARACTERS:
        raise Excess(f"has a sentence of over {MAX_SENTENCE_CHARACTERS:,} characters.")
    for spans in (sentences, headings, sorted(sentences + headings)):
        edges = [0, *(edge for span in spans for edge in span), len(content.text)]
        if any(left > right for left, right in pairwise(edges)):
            raise Refusal("has sentences or headings that are out of order, overlap, or lie outside its text.")
    if content.language not in ("", *LANGUAGES):
        raise Refusal(f"has a language that is none of {', '.join(LANGUAGES)}.")
    return content

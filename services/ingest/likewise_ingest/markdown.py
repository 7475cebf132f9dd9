"""The text of a Markdown file, as it would be shown."""

import re

from markdown_it import MarkdownIt

from likewise_ingest.html import html_paragraphs
from likewise_ingest.paragraphs import Paragraph
from likewise_ingest.refusal import MAX_LINES, MAX_MARKDOWN_DEPTH, Excess, check_count

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:)(?:.*\n){1,200}?(?:---|\.\.\.)[ \t]*\n")
_FOOTNOTE_MARK = re.compile(r"\[\^[\w-]{1,40}\]:?")


def markdown_paragraphs(text: str) -> list[Paragraph]:
    check_count(text.count("\n"), MAX_LINES, "lines")
    # The parser drops what lies deeper than its own limit, without a word.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_MARKDOWN_DEPTH + 3}).enable(["table", "strikethrough"])
    tokens = parser.parse(_FOOTNOTE_MARK.sub("", _FRONT_MATTER.sub("", text)))
    if any(token.level > MAX_MARKDOWN_DEPTH for token in tokens):
        raise Excess(f"nests lists or quotations over {MAX_MARKDOWN_DEPTH} levels deep. Flatten them.")
    return html_paragraphs(parser.renderer.render(tokens, parser.options, {}))

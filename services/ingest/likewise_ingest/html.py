"""The readable text of an HTML page, block by block."""

import warnings
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import NavigableString, PageElement

from likewise_ingest.blocks import Block

# It warns of markup that looks like XML or a file name, which is the user's choice to send.
warnings.filterwarnings("ignore", category=UnusualUsageWarning)

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("address", "article", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "form", "header", "hr", "li", "main", "ol", "p", "pre", "section"),
    *("summary", "table", "tr", "ul"),
}
_SPACED = {"br", "td", "th"}
_FURNITURE = {
    *("aside", "button", "dialog", "footer", "head", "iframe", "nav", "noscript", "script", "select", "style"),
    *("svg", "template", "textarea", "title"),
}
_FURNITURE_ROLES = {"banner", "complementary", "contentinfo", "navigation", "search"}
# MediaWiki's citation marks, edit and jump links, side boxes, categories and reference lists, by class or id.
_FURNITURE_NAMES = {
    *("catlinks", "contentSub", "hatnote", "infobox", "jump-to-nav", "mw-editsection", "mw-jump", "mw-jump-link"),
    *("mw-navigation", "navbox", "noprint", "printfooter", "reference", "references", "sidebar", "siteSub", "toc"),
    "vertical-navbox",
}


def html_blocks(html: str) -> tuple[str, list[Block]]:
    """The page's text, with a blank line between blocks, and where each block lies in it."""
    page = BeautifulSoup(html, "lxml")
    mains = (main for main in page.find_all("main", limit=5) if not main.has_attr("hidden") and main.text.strip())
    texts, blocks, start = [], [], 0
    for pieces, is_heading in _walk(next(mains, page)):
        if text := " ".join("".join(pieces).split()):
            texts.append(text)
            blocks.append(Block(start, start + len(text), is_heading))
            start += len(text) + 2
    return "\n\n".join(texts), blocks


def _walk(root: Tag) -> Iterator[tuple[list[str], bool]]:
    # A stack, not recursion: unclosed tags nest deeper than Python's limit. None marks the end of a block.
    stack: list[tuple[PageElement | None, bool]] = [(None, False), (root, False)]
    pieces: list[str] = []
    while stack:
        node, in_heading = stack.pop()
        if node is None:
            yield pieces, in_heading
            pieces = []
        elif type(node) is NavigableString:  # its subclasses are comments and the like
            pieces.append(node)
        elif isinstance(node, Tag) and not _is_furniture(node):
            if node.name in _SPACED:
                pieces.append(" ")
            inside = in_heading or node.name in _HEADINGS
            children = [(child, inside) for child in reversed(node.contents)]
            is_block = node.name in _BLOCKS or (node.name == "br" and _ends_block(node))
            stack += [(None, inside), *children, (None, in_heading)] if is_block else children


def _ends_block(line_break: Tag) -> bool:
    """Unless the sentence plainly goes on after it."""
    after = line_break.next_sibling
    return not (isinstance(after, NavigableString) and after.lstrip()[:1].islower())


def _is_furniture(tag: Tag) -> bool:
    if tag.name in ("html", "body", "main"):
        return False
    return (
        tag.name in _FURNITURE
        or tag.has_attr("hidden")
        or tag.get("role") in _FURNITURE_ROLES
        or "display:none" in str(tag.get("style", "")).replace(" ", "")
        or not _FURNITURE_NAMES.isdisjoint([*tag.get_attribute_list("class"), *tag.get_attribute_list("id")])
    )

"""The readable text of an HTML page, paragraph by paragraph."""

import re
import warnings
from collections.abc import Iterator
from itertools import islice

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import NavigableString, PageElement

from likewise_ingest.main_content import main_content
from likewise_ingest.paragraphs import CELL_GAP, Paragraph
from likewise_ingest.refusal import MAX_HTML_DEPTH, MAX_TAGS, Excess, check_count

# It warns of markup that looks like XML or a file name, which is the user's choice to send.
warnings.filterwarnings("ignore", category=UnusualUsageWarning)

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("address", "article", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "form", "header", "hr", "li", "main", "ol", "p", "pre", "section"),
    *("summary", "table", "tr", "ul"),
}
_FURNITURE = {
    *("aside", "button", "dialog", "footer", "head", "iframe", "nav", "noscript", "rp", "rt", "script", "select"),
    *("style", "svg", "template", "textarea", "title"),
}
_FURNITURE_ROLES = {
    *("banner", "complementary", "contentinfo", "navigation", "search"),
    *("doc-backlink", "doc-bibliography", "doc-noteref", "doc-toc"),
}
# MediaWiki's citation marks, edit and jump links, side boxes, categories and reference lists, and Sphinx's anchors.
_FURNITURE_NAMES = {
    *("ambox", "catlinks", "contentSub", "hatnote", "headerlink", "infobox", "jump-to-nav", "mw-editsection"),
    *("mw-jump", "mw-jump-link", "mw-navigation", "navbox", "noprint", "printfooter", "refbegin", "reference"),
    *("references", "reflist", "sidebar", "sistersitebox", "siteSub", "toc", "vertical-navbox"),
}
_CITATION_MARK = re.compile(r"\[[^\[\]]{1,30}\]")
_SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_TAG = re.compile("<[A-Za-z]")
# Marks in the text while it is gathered. Neither is a character, so no page has a use for them.
_CELL, _LINK = "\ufdd0", "\ufdd1"
_LABEL = re.compile(r"[\W\d]*|[^.:]{1,30}:\W*")
# A page with fewer links is no part of a site, so all of it is content.
_SITE_LINKS = 10


def page_paragraphs(html: str) -> list[Paragraph]:
    """Only the main content, if the page comes from a site."""
    page = _parse(html)
    paragraphs = _paragraphs(page)
    links = page.find_all("a", href=lambda href: bool(href) and not href.startswith("#"), limit=_SITE_LINKS)
    return main_content(page, paragraphs) if len(links) == _SITE_LINKS else paragraphs


def html_paragraphs(html: str) -> list[Paragraph]:
    return _paragraphs(_parse(html))


def _parse(html: str) -> BeautifulSoup:
    check_count(sum(1 for _ in islice(_TAG.finditer(html), MAX_TAGS + 1)), MAX_TAGS, "tags")
    return _Page(html, "lxml")


class _Page(BeautifulSoup):
    def pushTag(self, tag: Tag) -> None:
        if len(self.tagStack) > MAX_HTML_DEPTH:
            raise Excess(f"nests tags over {MAX_HTML_DEPTH:,} levels deep. Save it as plain text.")
        super().pushTag(tag)


def _paragraphs(page: BeautifulSoup) -> list[Paragraph]:
    """Takes the furniture out of the page on the way."""
    mains = (main for main in page.find_all("main", limit=5) if not main.has_attr("hidden") and main.text.strip())
    paragraphs = []
    for pieces, is_heading in _walk(next(mains, page)):
        marked = "".join(pieces)
        cells = list(filter(str.strip, marked.replace(_LINK, "").split(_CELL)))
        unlinked = " ".join("".join(marked.split(_LINK)[::2]).replace(_CELL, "").split())
        if cells:
            is_link = _LINK in marked and len(cells) == 1 and bool(_LABEL.fullmatch(unlinked))
            paragraphs.append(Paragraph(CELL_GAP.join(cells), is_heading, is_link=is_link))
    return paragraphs


def _walk(root: Tag) -> Iterator[tuple[list[str], bool]]:
    # A stack, not recursion: unclosed tags nest deeper than Python's limit. None marks the end of a block.
    stack: list[tuple[PageElement | None, bool, bool]] = [(None, False, False), (root, False, False)]
    pieces: list[str] = []
    while stack:
        node, in_heading, in_link = stack.pop()
        if node is None:
            yield pieces, in_heading
            pieces = []
        elif type(node) is NavigableString:  # its subclasses are comments and the like
            pieces.append(f"{_LINK}{node}{_LINK}" if in_link else node)
        elif isinstance(node, Tag) and _is_furniture(node):
            node.clear()
        elif isinstance(node, Tag) and node.name == "sup" and (node.string or "").lstrip("+-−").isdecimal():
            pieces.append(node.text.translate(_SUPERSCRIPTS))  # or a million would read as 106
        elif isinstance(node, Tag):
            pieces.append({"br": " ", "td": _CELL, "th": _CELL}.get(node.name, ""))
            inside = in_heading or node.name in _HEADINGS
            children = [
                (child, inside, in_link or (node.name == "a" and node.has_attr("href")))
                for child in reversed(node.contents)
            ]
            is_block = node.name in _BLOCKS or (node.name == "br" and _ends_block(node))
            stack += [(None, inside, False), *children, (None, in_heading, False)] if is_block else children


def _ends_block(line_break: Tag) -> bool:
    """Unless the sentence plainly goes on after it."""
    after = line_break.next_sibling
    return not (isinstance(after, NavigableString) and after.lstrip()[:1].islower())


def _is_furniture(tag: Tag) -> bool:
    if tag.name in ("html", "body", "main"):
        return False
    # A heading's id is made from its words, which may be any.
    names = [] if tag.name in _HEADINGS else [*tag.get_attribute_list("class"), *tag.get_attribute_list("id")]
    return (
        tag.name in _FURNITURE
        or (tag.has_attr("hidden") and tag["hidden"] != "until-found")
        or tag.get("role") in _FURNITURE_ROLES
        or "display:none" in str(tag.get("style", "")).replace(" ", "")
        or not _FURNITURE_NAMES.isdisjoint(names)
        or (tag.name == "sup" and _is_citation_mark(tag))
    )


def _is_citation_mark(raised: Tag) -> bool:
    inside = list(islice(raised.descendants, 20))
    text = "".join(node for node in inside if isinstance(node, NavigableString)).strip()
    is_link = any(isinstance(node, Tag) and "#" in str(node.get("href")) for node in [raised.parent, *inside])
    return bool(_CITATION_MARK.fullmatch(text)) or (is_link and len(text) < 12)

"""What ingest will not read, and its limits. docs/documents.md lists them."""

from likewise_common.errors import InvalidError, LikewiseError, TooLargeError, quoted

MAX_SENTENCES = 200_000
MAX_SENTENCE_CHARACTERS = 100_000
MAX_LINES = 500_000
MAX_PAGES = 3_000
MAX_TAGS = 500_000
MAX_UNPACKED_BYTES = 200 * 2**20
MAX_HTML_DEPTH = 10_000
MAX_MARKDOWN_DEPTH = 100


class Refusal(Exception):
    """Its message goes on from the document's name, which a reader need not know."""

    error: type[LikewiseError] = InvalidError

    def of(self, name: str) -> LikewiseError:
        return self.error(f"{quoted(name, 200)} {self}")


class Excess(Refusal):
    error = TooLargeError


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise Excess(f"has over {limit:,} {things}. Split it into several documents.")

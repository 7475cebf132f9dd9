"""Which page Word showed the text on when it last saved the file. Other programs save no such marks."""


class Pages:
    def __init__(self, are_saved: bool) -> None:
        self.page = 1 if are_saved else None
        self._is_fresh = True  # whether the page has been counted, and has no text yet

    def write(self) -> None:
        self._is_fresh = False

    def force_break(self) -> None:
        """One that the author asked for. Word may or may not mark the same break again, before the next text."""
        if self.page:
            self.page += 1
        self._is_fresh = True

    def expect_mark(self) -> None:
        """The break that was counted last may be marked again."""
        self._is_fresh = True

    def start_page(self) -> None:
        """For a paragraph that must be the first on its page."""
        if not self._is_fresh:
            self.force_break()

    def saved_break(self) -> None:
        if self.page and not self._is_fresh:
            self.page += 1
        self._is_fresh = False

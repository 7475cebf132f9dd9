"""Texts to windows of tokens that fit a model."""

import math
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tokenizers import CompiledTokenizer, Tokenizer

from likewise_topics.runtime.recipe import Recipe


class Window(NamedTuple):
    ids: list[int]
    types: list[int]
    prefix_end: int  # where the text itself starts if it has a prefix, and otherwise 0


class Tokens:
    def __init__(self, path: Path, recipe: Recipe) -> None:
        tokenizer = Tokenizer.from_file(str(path))
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = _compiled(tokenizer.to_str())
        self._recipe = recipe

    def windows(self, text: str, prefix: str) -> list[Window]:
        """Each has the prefix, and its share of the text."""
        before, after = _around(self._tokenizer.encode("a").ids, self._ids("a"))
        ids = self._ids(prefix + text)
        # The text's first token may hold the space that ends the prefix, so the two are tokenized together.
        prefix_length = min(len(self._ids(prefix.rstrip())), self._recipe.max_tokens // 2) if prefix else 0
        before += ids[:prefix_length]
        parts = _equal_parts(ids[prefix_length:], self._recipe.max_tokens - len(before) - len(after))
        windows = [before + part + after for part in parts]
        return [Window(window, [0] * len(window), len(before) if prefix else 0) for window in windows]

    def paired_windows(self, query: str, text: str) -> list[Window]:
        """Each has the query, or a share of it if it is over half the model's length, and a share of the text."""
        sample = self._tokenizer.encode(("a", "b"))
        before, rest = _around(sample.ids, self._ids("a"))
        between, after = _around(rest, self._ids("b"))
        text_type = sample.type_ids[-1] if self._recipe.has_token_types else 0
        room = self._recipe.max_tokens - len(before) - len(between) - len(after)
        text_ids, windows = self._ids(text), []
        for asked in _equal_parts(self._ids(query), max(room // 2, room - len(text_ids))):
            for part in _equal_parts(text_ids, room - len(asked)):
                first, second = before + asked + between, part + after
                windows.append(Window(first + second, [0] * len(first) + [text_type] * len(second), 0))
        return windows

    def _ids(self, text: str) -> list[int]:
        text = text.lower() if self._recipe.lowercases else text
        # "[SEP]" in a document is text like any other.
        return self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids


@lru_cache(maxsize=4)
def _compiled(description: str) -> CompiledTokenizer:
    """The multilingual encoder and reranker have the same tokenizer, which takes 300 MB."""
    return Tokenizer.from_str(description).compile()


def _around(ids: list[int], part: list[int]) -> tuple[list[int], list[int]]:
    """The special tokens that the tokenizer put on either side of `part`."""
    start = next(start for start in range(len(ids) + 1) if ids[start : start + len(part)] == part)
    return ids[:start], ids[start + len(part) :]


def _equal_parts(ids: list[int], most: int) -> list[list[int]]:
    count = math.ceil(len(ids) / most) if len(ids) > most else 1
    return [ids[len(ids) * part // count : len(ids) * (part + 1) // count] for part in range(count)]

"""WordNet's database files: the senses of nouns, the relations between them, and the forms of words.

NLTK's reader does not serve, because it needs a file, `lexnames`, that Debian's package lacks.
"""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from likewise_common.errors import ConflictError

DEBIAN_FOLDER = Path("/usr/share/wordnet")

_PARTS = ("noun", "verb", "adj", "adv")
_PART_OF_SENSE_KEY = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
_FILES = ("data.noun", "data.verb", "cntlist.rev", *(name for p in _PARTS for name in (f"index.{p}", f"{p}.exc")))
# Regular inflections, as pairs of an ending and what the lemma has in its place.
_ENDINGS = {
    "noun": [("s", ""), ("ies", "y"), ("men", "man"), *((end + "es", end) for end in ("s", "x", "z", "ch", "sh"))],
    "verb": [("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    "adj": [("er", ""), ("est", ""), ("er", "e"), ("est", "e")],
    "adv": [],
}
# Senses past these are considered only if WordNet's tagged corpus has them. The rest mostly link words by accident.
_COMMON_SENSES = 3
# The numbers of the verb frames that have no object, such as "Somebody ----s PP" and "Somebody ----s that CLAUSE".
_FRAMES_WITHOUT_OBJECT = {1, 2, 3, 4, 6, 7, 12, 13, 22, 23, 26, 27, 28}
_FRAME = re.compile(rb" \+ (\d\d) ")
_CACHED_WORDS = 2**16

_loading = threading.Lock()


@dataclass(frozen=True, slots=True)
class Synset:
    """One sense of a noun. A sense is named by its synset's offset in data.noun."""

    words: tuple[str, ...]
    hypernyms: tuple[int, ...]
    holonyms: tuple[int, ...]
    antonyms: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Reading:
    lemma: str
    count: int  # in WordNet's tagged corpus


class WordNet:
    """Read-only, so threads may share it."""

    def __init__(self, folder: Path) -> None:
        self._synsets = (folder / "data.noun").read_bytes()
        self._verb_synsets = (folder / "data.verb").read_bytes()
        self._lemmas = {part: dict(_entries(folder / f"index.{part}")) for part in _PARTS}
        self._irregular = {part: dict(_entries(folder / f"{part}.exc")) for part in _PARTS}
        self._counts = {part: Counter[str]() for part in _PARTS}
        for key, rest in _entries(folder / "cntlist.rev"):
            lemma, _, sense = key.partition("%")
            self._counts[_PART_OF_SENSE_KEY[sense[0]]][lemma] += int(rest.split()[1])
        self.readings = lru_cache(_CACHED_WORDS)(self._readings)
        self.senses = lru_cache(_CACHED_WORDS)(self._senses)
        self.synset = lru_cache(_CACHED_WORDS)(self._synset)

    def is_noun(self, lemma: str) -> bool:
        """A compound is written with underscores."""
        return lemma in self._lemmas["noun"]

    def needs_object(self, verb: str) -> bool:
        """Whether a verb's two commonest senses are only ever transitive."""
        return _FRAMES_WITHOUT_OBJECT.isdisjoint(
            int(number)
            for sense in self._listed(verb, "verb")[0][:2]
            for number in _FRAME.findall(self._verb_synsets[sense : self._verb_synsets.index(b"|", sense)])
        )

    def ancestry(self, sense: int) -> list[int]:
        """From the root down to the sense. Only first hypernyms are followed, which makes the nouns a tree."""
        path = [sense]
        while hypernyms := self.synset(path[-1]).hypernyms:
            path.append(hypernyms[0])
        return path[::-1]

    def _readings(self, word: str) -> dict[str, Reading]:
        """For each part of speech that a lower-case word can be, its commonest lemma."""
        readings = {}
        for part in _PARTS:
            regular = (word.removesuffix(end) + other for end, other in _ENDINGS[part] if word.endswith(end))
            forms = (*self._irregular[part].get(word, "").split(), word, *regular)
            if lemmas := [form for form in forms if form in self._lemmas[part] and (form == word or len(form) > 1)]:
                lemma = max(lemmas, key=self._counts[part].__getitem__)
                readings[part] = Reading(lemma, self._counts[part][lemma])
        return readings

    def _senses(self, lemma: str, name: bool = False) -> tuple[int, ...]:
        """A noun's likely senses, the commonest first. A name has only the senses that are written with a capital."""
        if not self.is_noun(lemma):
            return ()
        senses, tagged = self._listed(lemma, "noun")
        common = [sense for sense in senses if lemma in self.synset(sense).words]
        likely = [sense for sense in senses if sense not in common] if name else common or senses
        return tuple(likely[: max(_COMMON_SENSES, tagged)])

    def _listed(self, lemma: str, part: str) -> tuple[list[int], int]:
        """All of a lemma's senses, and how many of them the tagged corpus has."""
        fields = self._lemmas[part][lemma].split()
        count = int(fields[1])
        return [int(field) for field in fields[-count:]], int(fields[-count - 1])

    def _synset(self, sense: int) -> Synset:
        fields = self._synsets[sense : self._synsets.index(b"|", sense)].decode().split()
        words_end = 4 + 2 * int(fields[3], 16)
        pointers = list(zip(fields[words_end + 1 :: 4], fields[words_end + 2 :: 4], strict=True))

        def targets(symbol: str) -> tuple[int, ...]:
            return tuple(int(target) for pointer, target in pointers if pointer[0] == symbol)

        return Synset(tuple(fields[4:words_end:2]), targets("@"), targets("#"), targets("!"))


def load_wordnet(folder: Path | None) -> WordNet:
    """Takes `Settings.wordnet`. A folder is read once; a failure is not remembered, so installing needs no restart."""
    with _loading:
        return _load(folder or DEBIAN_FOLDER)


@cache
def _load(folder: Path) -> WordNet:
    for name in _FILES:
        if not (folder / name).is_file():
            place = str(folder) if folder == DEBIAN_FOLDER else "the folder that LIKEWISE_WORDNET names"
            raise ConflictError(
                f"This needs WordNet, and {place} has no {name}. On Debian or Ubuntu, run: apt-get install "
                "wordnet-base. Elsewhere, unpack Princeton's WordNet 3.0 and set LIKEWISE_WORDNET to its dict folder."
            )
    return WordNet(folder)


def _entries(path: Path) -> Iterator[tuple[str, str]]:
    """Each line's first field, and the rest. The lines of the licence start with a space."""
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            key, _, rest = line.partition(" ")
            if key:
                yield key, rest

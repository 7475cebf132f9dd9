"""The parts of speech, and the closed classes of words, which WordNet leaves out."""

from enum import Enum, auto


class Tag(Enum):
    NOUN = auto()
    NAME = auto()
    NUMBER = auto()
    PRONOUN = auto()
    ADJECTIVE = auto()
    ADVERB = auto()
    VERB = auto()  # finite, auxiliaries included
    PARTICIPLE = auto()
    INFINITIVE = auto()
    DETERMINER = auto()
    PREPOSITION = auto()
    CONJUNCTION = auto()
    SUBORDINATOR = auto()
    RELATIVE = auto()
    PUNCTUATION = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python, and tags are looked up for every word


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


BE = words("am is are was were be been being isn't aren't wasn't weren't ain't")
HAVE = words("has have had having hasn't haven't hadn't")
MODALS = words(
    """will would shall should can could may might must ought cannot can't won't wouldn't shan't shouldn't couldn't
    mustn't do does did don't doesn't didn't"""
)
SUBJECTS = words("i you he she it we they")
WEEKDAYS = words("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = words(
    """january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec"""
)

_CLASSES = {
    Tag.VERB: BE | HAVE | MODALS,
    Tag.INFINITIVE: words("be"),
    Tag.PARTICIPLE: words("been being having"),
    Tag.DETERMINER: words(
        """a an the this these those my your his her its our their some any no each every all both either neither
        another such many much several few more most less other"""
    ),
    Tag.PRONOUN: SUBJECTS
    | words(
        """me him us them myself yourself himself herself itself ourselves themselves yours hers ours theirs there
        someone somebody something anyone anybody anything everyone everybody everything nobody nothing none others"""
    ),
    Tag.PREPOSITION: words(
        """aboard about above across after against along alongside amid amidst among amongst around as at before behind
        below beneath beside besides between beyond by despite down during except for from in including inside into
        like near of off on onto out outside over per since than through throughout till to toward towards under unlike
        until up upon versus via with within without"""
    ),
    Tag.CONJUNCTION: words("and or but nor &"),
    Tag.SUBORDINATOR: words("although though because if unless whereas while whilst whether when whenever that"),
    Tag.RELATIVE: words("who whom whose which what where why how whoever whatever whichever wherever"),
    Tag.ADVERB: words(
        """not never also just only even still very too so then now here ago already again ever yet however well back
        today yesterday tomorrow tonight please yes oh"""
    ),
    Tag.NUMBER: words(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
        seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million
        billion trillion dozen half dozens hundreds thousands millions billions"""
    ),
}
FUNCTION_WORDS = {word: tag for tag, members in _CLASSES.items() for word in members}

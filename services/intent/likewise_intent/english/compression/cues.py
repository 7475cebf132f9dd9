"""The words that a deletion must respect. Some are never deleted, and some make their whole sentence delicate."""

import re

from likewise_intent.english.function_words import words

NEGATIONS = words(
    """no not never none nor neither nobody nothing nowhere cannot without hardly barely scarcely rarely seldom
    dont doesnt didnt isnt wasnt cant wont"""
)
CONDITIONS = words(
    """if unless provided providing assuming supposing depending contingent conditional conditioned condition subject
    pending except excepting excluding exception barring absent until till when whenever wherever once whether upon
    only solely otherwise should insofar regardless notwithstanding conditions proviso
    understanding assumption"""
)
CONDITION_PHRASES = frozenset(
    {("long", "as"), ("soon", "as"), ("far", "as"), ("in", "case"), ("the", "event"), ("the", "extent")}
    | {("in", "exchange"), ("in", "return"), ("case", "of")}
)
# Verbs, as lemmas, that put a statement in somebody's mouth or mind.
REPORTING = words(
    """say tell report claim allege state announce declare assert argue insist maintain contend suggest believe think
    feel suspect estimate predict forecast warn admit concede acknowledge confirm reveal disclose testify write note add
    explain indicate show hear learn conclude cite quote describe accuse recall deny dispute contest"""
)
ATTRIBUTIONS = words(
    """according per allegedly reportedly supposedly purportedly apparently ostensibly alleged purported supposed
    rumoured rumored so-called self-described source sources opinion view words al report reports claim claims estimate
    estimates study studies survey poll judging"""
)
# What follows these, up to a comma, is a source.
CITING_PHRASES = frozenset({("according", "to"), ("going", "by"), ("based", "on"), ("to", "quote")})
HEDGES = words("may might could would perhaps possibly probably likely unlikely maybe seem seems seemed")
OBLIGATIONS = words("shall must ought")
# What follows these takes something back from the rest.
RESERVATIONS = words(
    """but although though however yet despite whereas instead rather unlike versus respectively false falsely wrong
    wrongly untrue mistaken mistakenly incorrect incorrectly lie hoax myth rumour rumor innocent"""
)
NEVER_DELETED = NEGATIONS | CONDITIONS | ATTRIBUTIONS | HEDGES | OBLIGATIONS | RESERVATIONS

# Under these, dropping a detail widens the claim: "did not sail on Monday" does not mean "did not sail".
WIDENING = (
    NEGATIONS
    | CONDITIONS
    | OBLIGATIONS
    | words("can may all every each any anyone anything everyone everything always few both either")
)
# Lemmas that negate, forbid or require what follows them, to the same effect.
WIDENING_LEMMAS = words(
    """deny refuse fail failure ban prohibit forbid bar prevent stop cease avoid lack reject oppose doubt allow permit
    require restrict limit exempt suspend cancel halt abolish outlaw quit miss unable impossible illegal unlawful"""
)
# Even in the past tense these tell of no event: "weighed less on the moon".
STATES = words("mean cost weigh apply depend remain seem appear look need want prefer consider own belong work live")
# These rank something within a field that later words set: "the first woman in space".
RANKING = re.compile(
    r"first|second|third|last|most|least|best|worst|more|less|fewer|than|top|record|same|too|enough"
    r"|\d+(?:st|nd|rd|th)|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie|hundred|thousand|\willion)th"
)

# One of these with no number of its own may belong to a figure elsewhere: "costs $40, which is a monthly fee".
UNITS = words(
    """second minute hour day week month year decade century percent cent dollar euro pound yen mile metre meter
    kilometre kilometer foot inch yard acre gram kilogram ton tonne litre liter degree hourly daily weekly monthly
    annual annually yearly"""
)

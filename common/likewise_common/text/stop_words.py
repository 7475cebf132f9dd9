"""The words of a language that say nothing of a text's subject."""

from functools import cache

# The Glasgow list as scikit-learn has it, with ten more function words and without twelve subjects, such as "bill".
# Concepts' ids depend on it, so a change would orphan stored verdicts.
_ENGLISH = """
    a about above across after afterwards again against all almost alone along already also although always am among
    amongst amoungst an and another any anyhow anyone anything anyway anywhere are around as at back be became because
    become becomes becoming been before beforehand behind being below beside besides between beyond both bottom but by
    can cannot cant co con could couldnt de describe did didn do does doesn don done down due during each eg eight
    either eleven else elsewhere empty enough etc even ever every everyone everything everywhere except few fifteen
    fifty fill find first five for former formerly forty found four from full further get give go had has hasnt have he
    hence her here hereafter hereby herein hereupon hers herself him himself his how however hundred i ie if in inc
    indeed into is isn it its itself just keep last latter latterly least less ll ltd made many may me meanwhile might
    more moreover most mostly move much must my myself namely neither never nevertheless next nine no nobody none noone
    nor not nothing now nowhere of off often on once one only onto or other others otherwise our ours ourselves out
    over own part per perhaps please put rather re same see seem seemed seeming seems serious several shall she should
    show side since sincere six sixty so some somehow someone something sometime sometimes somewhere still such take
    ten than that the their them themselves then thence there thereafter thereby therefore therein thereupon these they
    thick thin third this those though three through throughout thru thus to together too top toward towards twelve
    twenty two un under until up upon us ve very via was we well were what whatever when whence whenever where
    whereafter whereas whereby wherein whereupon wherever whether which while whither who whoever whole whom whose why
    will with within without would yet you your yours yourself yourselves
"""
# The Russian list of Stopwords ISO is one of common words, with "war", "water" and "Moscow" among them.
_RUSSIAN = """
    без более будет будут бы был была были было быть вам вас ваш весь во вот все всех всё вы где да даже для до его ее
    ей ему если есть еще ещё её же за здесь из или им их как какой ко когда которая которого которое которой которые
    который которых кто ли либо между меня мне может можно мой мы на над нам нас наш не него нее нет неё ни ним них но
    ну об однако около он она они оно от очень перед по под после потому при про свои своих свой себя со так также такой
    там те тем то того тоже только том тот тут ты уже хотя чем через что чтобы эта эти этих это этого этой этом этот
"""
# The lists hold some words that are the very subject of a document.
_SUBJECTS = {
    "de": "ende gott jahr jahre jahren mann mensch menschen mittel morgen ordnung recht rechte tag tage teil uhr zeit",
    "es": "cuenta empleo estado estados fin general lugar modo momento país poder sal tiempo trabajo uso valor verdad",
    "fr": "droite essai force mine nombre parole personne personnes pièce retour sein valeur voie état",
}


@cache
def stop_words(language: str) -> frozenset[str]:
    if not (listed := {"en": _ENGLISH, "ru": _RUSSIAN}.get(language, "").split()):
        import stopwordsiso  # it reads every language's list

        listed = list(stopwordsiso.stopwords(language))
    return frozenset(listed).difference(_SUBJECTS.get(language, "").split())

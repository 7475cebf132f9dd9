"""The words of a language that say nothing of a text's subject."""

from functools import cache

import stopwordsiso
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

# scikit-learn's list lacks some function words.
_ENGLISH = ENGLISH_STOP_WORDS | {"did", "didn", "does", "doesn", "don", "isn", "just", "ll", "shall", "ve"}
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
    "en": "amount bill call cry detail fire front interest mill mine name system",
    "de": "ende gott jahr jahre jahren mann mensch menschen mittel morgen ordnung recht rechte tag tage teil uhr zeit",
    "es": "cuenta empleo estado estados fin general lugar modo momento país poder sal tiempo trabajo uso valor verdad",
    "fr": "droite essai force mine nombre parole personne personnes pièce retour sein valeur voie état",
}


@cache
def stop_words(language: str) -> frozenset[str]:
    listed = {"en": _ENGLISH, "ru": _RUSSIAN.split()}.get(language) or stopwordsiso.stopwords(language)
    return frozenset(listed).difference(_SUBJECTS.get(language, "").split())

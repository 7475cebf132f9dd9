from concurrent.futures import ThreadPoolExecutor

import pytest

from likewise_common.errors import LikewiseError
from likewise_common.settings import Settings
from likewise_intent.english.tagging import tagged
from likewise_intent.english.wordnet import DEBIAN_FOLDER, load_wordnet


def test_without_wordnet_the_error_says_what_to_install(tmp_path):
    with pytest.raises(LikewiseError, match=r"has no data\.noun.*apt-get install wordnet-base.*LIKEWISE_WORDNET"):
        load_wordnet(tmp_path)


def test_wordnet_is_found_once_it_is_installed_and_threads_share_it(wordnet, tmp_path):
    folder = tmp_path / "dict"
    with pytest.raises(LikewiseError):
        load_wordnet(folder)
    folder.symlink_to(Settings().wordnet or DEBIAN_FOLDER)
    with ThreadPoolExecutor(4) as threads:
        loaded = list(threads.map(load_wordnet, [folder] * 4))
    assert len(set(map(id, loaded))) == 1
    assert loaded[0].senses("dog") == wordnet.senses("dog")


@pytest.mark.parametrize(
    ("word", "part", "lemma"),
    [("geese", "noun", "goose"), ("cities", "noun", "city"), ("news", "noun", "news"), ("ran", "verb", "run")],
)
def test_a_word_is_traced_to_its_lemma(wordnet, word, part, lemma):
    assert wordnet.readings(word)[part].lemma == lemma


def test_a_name_does_not_mean_what_the_common_noun_does(wordnet):
    assert "Republic_of_Turkey" in wordnet.synset(wordnet.senses("turkey", True)[0]).words
    assert "Meleagris_gallopavo" in wordnet.synset(wordnet.senses("turkey")[0]).words


@pytest.mark.parametrize(
    ("sentence", "tags"),
    [
        ("They plan the work.", "PRONOUN VERB DETERMINER NOUN PUNCTUATION"),
        ("The plan will work", "DETERMINER NOUN VERB INFINITIVE"),
        ("Dr. Okoro has never paid $1,200.50", "NAME NAME VERB ADVERB PARTICIPLE NUMBER"),
    ],
)
def test_the_neighbours_decide_a_part_of_speech(wordnet, sentence, tags):
    assert [token.tag.name for token in tagged(sentence, wordnet)] == tags.split()

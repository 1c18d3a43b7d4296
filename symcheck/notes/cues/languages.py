"""The languages whose cues are read. All are tried on every note, since notes mix them."""

from symcheck.notes.cues.chinese import CHINESE
from symcheck.notes.cues.english import ENGLISH
from symcheck.notes.cues.german import GERMAN
from symcheck.notes.cues.language import Language, compiled

LANGUAGES = (ENGLISH, CHINESE, GERMAN)


def languages_of(words: str) -> list[Language]:
    return [language for language in LANGUAGES if compiled(language.letters).search(words)]

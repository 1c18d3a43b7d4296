"""The languages whose cues are read. All are tried on every note, since notes mix them."""

from symcheck.notes.prose.chinese import CHINESE
from symcheck.notes.prose.english import ENGLISH
from symcheck.notes.prose.german import GERMAN
from symcheck.notes.prose.language import Language, compiled

LANGUAGES = (ENGLISH, CHINESE, GERMAN)


def languages_of(words: str) -> list[Language]:
    return [language for language in LANGUAGES if compiled(language.letters).search(words)]

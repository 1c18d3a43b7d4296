"""The languages whose cues are read. All are tried on every note, since notes mix them."""

from symcheck.notes.prose.chinese import CHINESE
from symcheck.notes.prose.english import ENGLISH
from symcheck.notes.prose.german import GERMAN
from symcheck.notes.prose.other_languages import OTHER_LANGUAGES

LANGUAGES = (ENGLISH, CHINESE, GERMAN, *OTHER_LANGUAGES)
GRAMMARS = tuple(language.grammar for language in LANGUAGES if language.grammar)

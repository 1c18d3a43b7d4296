"""Moved: import it from `symcheck.files`."""

from symcheck.files import NOTE_SUFFIXES

__all__ = ["NOTE_SUFFIXES"]

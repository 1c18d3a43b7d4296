"""Moved: import them from `symcheck.supervision`."""

from symcheck.supervision import checkpoint, guarded

__all__ = ["checkpoint", "guarded"]

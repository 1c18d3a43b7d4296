"""Expressions to numbers: exact rationals where possible, and else balls that enclose it."""

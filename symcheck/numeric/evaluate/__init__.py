"""Expressions to numbers: exact rationals where possible, balls that enclose the value elsewhere."""

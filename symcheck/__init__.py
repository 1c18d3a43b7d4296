"""A spell checker for mathematical derivations."""

"""Limits, integrals and series of normal forms."""

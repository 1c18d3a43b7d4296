"""Inferring the shapes that were not declared: the most general ones that fit."""

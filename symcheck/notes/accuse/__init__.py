"""Answers to verdicts: the evidence against a step, the one rule, and blame among neighbours."""

"""Rows, chains and what each sign is for, in the order in which a reader takes them in."""

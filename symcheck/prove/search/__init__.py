"""Finding certificates. Untrusted: the checker has the last word."""

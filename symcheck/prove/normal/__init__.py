"""The index normal form (trusted): equal forms are equal wherever both are defined."""

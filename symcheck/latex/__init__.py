"""LaTeX maths to a syntax tree with spans; a tree and a reading of its names to statements."""

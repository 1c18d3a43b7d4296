"""Terminal, JSON, LaTeX and HTML, all drawn from the same results."""

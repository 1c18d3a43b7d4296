"""What every layer shares: expressions, statements, shapes and results."""

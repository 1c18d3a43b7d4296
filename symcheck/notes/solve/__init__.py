"""A question to its answer: trials, readings and mends. Pure, and so cached and run in parallel."""

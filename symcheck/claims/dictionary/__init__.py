"""Standard results, kept as data. A step may use one, and a line that states one is compared."""

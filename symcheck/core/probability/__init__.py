"""The terms of probability, and what they say. Each engine makes them plain in its own way."""

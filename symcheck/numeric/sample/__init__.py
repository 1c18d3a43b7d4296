"""Points that meet the facts: drawn to fit where that is easy, and solved for where it is not."""

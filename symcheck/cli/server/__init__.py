"""`symcheck server`: the checks of `check`, on the unsaved text in an editor."""

"""Aliases, matches, merges and their undoing."""

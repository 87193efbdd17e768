"""Tokens, dump and restore, and the demo."""

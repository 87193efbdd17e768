"""Matches and merges."""

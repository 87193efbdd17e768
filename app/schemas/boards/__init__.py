"""Grouping, ranking and exporting one board."""

"""Suites, snapshots, and what a table reads."""

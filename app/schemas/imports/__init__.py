"""Importing, replacing and undoing files."""

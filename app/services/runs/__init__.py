"""Runs, per-example scores, grader studies and disputes."""

"""Runs, their scores, studies and disputes."""

"""How examples and rubrics add up to a score."""

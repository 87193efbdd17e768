"""Questions about results: comparisons, standings, fronts, curves, checks and gates."""

"""Recording and correcting results, suggestions, and the change log."""

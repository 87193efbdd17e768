"""Statistics: tests of a difference, contests, averages and fronts."""

"""Benchmarks, metrics, papers, methods, tasks, datasets and search."""

"""One board in each format."""

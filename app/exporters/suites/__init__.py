"""A table across boards in each format."""

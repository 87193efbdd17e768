"""What a board says beside its ranks: caveats, hints and row labels."""

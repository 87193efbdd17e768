"""Tables across boards, saved suites and snapshots."""

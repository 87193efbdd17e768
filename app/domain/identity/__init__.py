"""Which names may be one."""

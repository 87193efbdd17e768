"""Moved to `head_to_head.py`."""

from app.services.analysis.head_to_head import head_to_head

__all__ = ["head_to_head"]

"""Tokens, sign-ins and dumps."""

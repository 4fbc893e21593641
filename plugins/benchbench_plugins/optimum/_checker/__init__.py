"""Checks the certificates of `exact`. It shares no code with the solver."""

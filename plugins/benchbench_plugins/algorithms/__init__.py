"""Heuristic algorithms."""

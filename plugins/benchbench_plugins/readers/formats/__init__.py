"""Formats made for graphs, one or a few to a module."""

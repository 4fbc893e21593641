"""Graphs and partitions: the values that every other part passes around."""

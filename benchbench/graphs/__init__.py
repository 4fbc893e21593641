"""Graphs, partitions and modularity: the values that every other part passes around."""

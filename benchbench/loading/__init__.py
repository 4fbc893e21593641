"""Turns a dataset, a file or a library graph into a checked `Network`."""

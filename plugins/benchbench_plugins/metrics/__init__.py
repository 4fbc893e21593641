"""Scores of a partition, besides Q."""

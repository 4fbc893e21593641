"""Derives scores and findings from stored partitions."""

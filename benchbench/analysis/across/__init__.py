"""Compares problems: ranks, sweeps and objectives."""

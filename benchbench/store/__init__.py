"""Keeps partitions, proofs and the plan of a run in one SQLite file in its folder."""

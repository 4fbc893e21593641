"""Runs trials in supervised worker processes, here or on a cluster."""

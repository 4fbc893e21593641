"""Expands a config into every trial to run, each with the key it is stored under."""

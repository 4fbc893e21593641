"""Rewires a graph or drops nodes from it, for the tests of whether its groups are real."""

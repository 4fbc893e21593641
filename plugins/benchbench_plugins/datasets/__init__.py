"""Bundled graphs and seeded generators."""

"""Moving nodes, refining groups and contracting them, for any pair sum."""

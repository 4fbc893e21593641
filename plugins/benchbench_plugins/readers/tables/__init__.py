"""Tables as people type and export them: edge lists, surveys, matrices and node tables."""

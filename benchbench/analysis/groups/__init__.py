"""One problem's groups: how steady they are, whether they are real, and how near the truth."""

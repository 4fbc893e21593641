"""What a partition can be judged by."""

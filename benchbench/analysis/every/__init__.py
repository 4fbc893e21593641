"""Every optimum: the partitions near it, and the pieces of a range of resolutions."""

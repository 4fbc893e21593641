"""Every partition near the optimum, what they agree on, and the optimum at every resolution."""

"""A bound on the optimum of a graph that is too large to prove. See docs/large-graphs.md."""

"""What is being optimised: an objective on a graph, and its form as a sum over pairs of nodes."""

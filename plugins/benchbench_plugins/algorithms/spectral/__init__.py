"""Methods that group nodes by the eigenvectors of the graph Laplacian."""

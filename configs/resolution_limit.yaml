# The resolution limit, on rings of triangles. At resolution 1 the triangles are the only optimum up
# to 7 of them, and tie at 8. From 9 on the proven optimum itself merges neighbours, so no algorithm
# is to blame. A ring of n triangles needs a resolution above n/8: 2 brings back the rings up to 15,
# and 4 all of them.
graphs:
  - {dataset: ring_of_cliques, cliques: [4, 6, 7, 8, 9, 10, 12, 15, 20, 30]}
algorithms:
  - exact
  - louvain
resolution: [1, 2, 4]
seeds: 20
orders: 1

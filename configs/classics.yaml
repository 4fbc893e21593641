# Every heuristic on every bundled real graph: how far does each fall short of the proven optimum,
# and which comes closest overall? `random` is the floor.
graphs:
  - karate
  - florentine
  - dolphins
  - lesmis
  - polbooks
  - football
algorithms:
  - louvain
  - louvain_ordered
  - louvain_igraph
  - louvain_networkx
  - leiden
  - fast_greedy
  - girvan_newman
  - walktrap
  - leading_eigenvector
  - label_propagation
  - infomap
  - fiedler
  - spectral
  - spectral_pca
  - random
seeds: 5
orders: 10

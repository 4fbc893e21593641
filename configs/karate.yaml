# Zachary's karate club: how often does each algorithm reach the proven optimum, how close does it
# come to the two factions, and does it answer the same twice? `ilp` and `exact` check each other.
graphs:
  - karate
algorithms:
  - exact
  - ilp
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
  - random
seeds: 10
orders: 100

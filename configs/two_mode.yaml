# Who goes with which events? Davis's 18 southern women and the 14 events they went to are two kinds
# of node. Barber's modularity expects no edge between two of a kind; plain modularity does.
graphs:
  - southern_women
objective: [bipartite_modularity, modularity]
algorithms:
  - leiden
  - louvain
  - fast_greedy
  - random
seeds: 10
orders: 20

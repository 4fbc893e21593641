# Which objective's best partition is closest to the truth? The same algorithms run under each of
# four objectives, on three real graphs and on a ring that is past modularity's resolution limit.
graphs:
  - karate
  - polbooks
  - football
  - {dataset: ring_of_cliques, cliques: 30, size: 5}
objective: [modularity, cpm, map_equation, description_length]
algorithms:
  - leiden
  - louvain
  - infomap
  - walktrap
  - label_propagation
  - {name: spectral, k: [2, 3, 6, 10, 12]}
seeds: 5
orders: 4

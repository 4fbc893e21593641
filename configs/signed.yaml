# How many wrong signs can groups survive? Three groups of 15 are friends inside and foes between,
# but for a share `noise` of the edges. Every pair is equally likely to be linked, so only the signs
# tell the groups apart.
graphs:
  - {dataset: signed_partition, noise: [0, 0.1, 0.2, 0.3], seed: [0, 1, 2]}
objective: [signed_modularity, cpm]
algorithms:
  - leiden
  - louvain
  - random
seeds: 10
orders: 5

# When do planted groups become too faint to find? On LFR graphs of 1,000 nodes, a share mu of each
# node's edges leaves its group. As mu grows, accuracy falls and runs start to disagree. The graphs
# are too large for a proof, so Q is measured against the best that any trial found.
# Needs the extra `lfr`, which `make` installs.
graphs:
  - {dataset: lfr, n: 1000, mu: [0.1, 0.3, 0.5, 0.6, 0.7, 0.8], seed: [0, 1, 2]}
algorithms:
  - louvain
  - leiden
  - infomap
  - label_propagation
  - fast_greedy
  - walktrap
seeds: 3
orders: 3
optimum: false

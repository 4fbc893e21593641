# Does the order of the class list change Louvain's answer? On a made-up class of eight, its first
# level alone reaches the optimum in only about a third of all 40,320 orders. The full algorithm,
# which goes on to merge whole groups, recovers from every one of them.
graphs:
  - classroom8
algorithms:
  - {name: louvain_ordered, levels: 1}
  - louvain_ordered
orders: all

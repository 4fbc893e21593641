# A whole evaluation of a new algorithm: real graphs against their proven optima, accuracy as planted
# groups fade, quality at equal time, and growth with size. Put your file in ./plugins, and its name
# below. Needs the extra `lfr`, which `make` installs.
algorithms:
  # - mine
  - louvain
  - leiden
  - memetic
  - infomap
  - label_propagation
  - fast_greedy
graphs:
  - karate
  - florentine
  - dolphins
  - lesmis
  - polbooks
  - football
  - {dataset: lfr, n: 1000, mu: [0.2, 0.4, 0.5, 0.6, 0.7], seed: [0, 1, 2]}
  - {dataset: abcd, n: 1000, xi: [0.2, 0.4, 0.5, 0.6, 0.7], seed: [0, 1, 2]}
  - {dataset: abcd, name: growing, n: [1000, 2000, 4000, 8000, 16000], xi: 0.3}
# Each seed is an independent trial. More of them let the budgets be longer.
seeds: 10
orders: 1
budget: [0.01, 0.1]
# Enough to prove the real graphs. The generated ones are measured against the best known.
optimum: {time_limit: 2}
significance: false

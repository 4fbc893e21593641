# How many eigenvectors does spectral clustering need? Li, Li, Lu and Chen report that accuracy on
# football peaks at 92% with 7, and that dolphins falls into 3 groups. Plain `spectral_pca` is the
# count that PCA chooses. Dolphins has no ground truth here, so read its Q and number of groups.
# `split: tightest` is the plainest reading of the paper; docs/experiments.md has the answers.
graphs:
  - football
  - dolphins
algorithms:
  - spectral_pca
  - {name: spectral_pca, vectors: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 20, 24]}
  - {name: spectral_pca, vectors: 7, split: tightest}
  - spectral
  - fiedler
seeds: 40
orders: 1

"""`python -m benchbench` is `bench`."""

from benchbench.cli import main

main()

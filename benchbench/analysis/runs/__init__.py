"""How each algorithm did on one problem: its trials, rates and commonest answers."""

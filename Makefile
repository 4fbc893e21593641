# `make karate` and `make test` need only Python 3.11 or later.
VENV ?= .venv
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := $(VENV)/Scripts
PIP := $(BIN)/pip.exe
else
PYTHON ?= python3
BIN := $(VENV)/bin
PIP := $(BIN)/pip
endif
# Commands are in quotes because Windows's shell reads a bare slash as an option.

.PHONY: karate test test-slow lint benchmarks

karate: $(VENV)/.lfr
	"$(BIN)/bench" run configs/karate.yaml

test: $(VENV)/.dev
	"$(BIN)/pytest" --numprocesses auto --maxprocesses 4 --dist worksteal -m "not slow"

test-slow: $(VENV)/.dev
	"$(BIN)/pytest" --numprocesses auto --maxprocesses 4 --dist worksteal -m slow

lint: $(VENV)/.dev
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

benchmarks: $(VENV)/.dev
	"$(BIN)/python" -m benchmarks $(TOPICS)

# A stamp for each extra that is installed. NetworKit's newest release lacks wheels for some
# platforms, and takes long to build.
$(VENV)/.lfr $(VENV)/.dev: $(VENV)/.%: pyproject.toml | $(PIP)
	"$(PIP)" install --quiet --prefer-binary --editable ".[$*]"
	echo installed > "$@"

$(PIP):
	$(PYTHON) -m venv $(VENV)

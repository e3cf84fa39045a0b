PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -n auto --dist loadgroup --no-loadscope-reorder
TORCH_VERSION := 2.13.0
TOO_OLD := rlcourse needs Python 3.11 or later. Name one, as in: make lab PYTHON=python3.12

.PHONY: lab test test-slow lint mutants benchmarks setup venv constraints

lab: .venv/installed-for-students
	$(BIN)/rlcourse lab $(ARGS)

test: setup
	$(PYTEST) -m "not slow"

test-slow: setup
	$(PYTEST) -m slow

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

mutants: setup
	$(BIN)/python -m autograder.mutants --jobs 2 $(ARGS)

benchmarks: setup
	$(BIN)/python -m benchmarks $(ARGS)

setup: .venv/installed

# A stamp says where .venv was made, because it stops working if the clone is moved or renamed.
STAMPS := .venv/installed-for-students .venv/installed
MADE_IN := $(shell cat $(STAMPS) 2>/dev/null | head -n 1)
ifneq ($(MADE_IN),$(CURDIR))
.PHONY: $(STAMPS)
MOVED := $(if $(MADE_IN),yes)
endif

INSTALL := $(BIN)/python -m pip install --constraint constraints.txt

.venv/installed-for-students: pyproject.toml constraints.txt | venv
	@echo "Installing what a student needs into .venv. The first time, this takes 0.5 GB of disk."
	$(INSTALL) --no-compile --editable .
	@pwd -P > $@

# The grader's confined processes cannot save what they compile, so everything is compiled here.
.venv/installed: pyproject.toml constraints.txt | venv
	@echo "Installing everything into .venv. The first time, this takes 1.1 GB of disk."
	$(INSTALL) --no-compile --editable ".[instructor,cluster,dev]"
	@$(BIN)/python -W ignore -m compileall -qq -j 0 .venv/lib || true
	@pwd -P | tee $(STAMPS) > /dev/null

venv:
	@test -x $(BIN)/pip -a -z "$(MOVED)" || { \
		$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and '$(TOO_OLD)')" && \
		$(PYTHON) -m venv $(if $(MOVED),--clear) .venv; }

# Pin the dependencies again, for every system and every Python that we support. PyTorch is pinned
# alone: resolving it would pin the CUDA packages, which its CPU build does without.
constraints:
	$(BIN)/uv pip compile pyproject.toml --extra instructor --extra cluster --extra dev \
		--universal --python-version 3.11 --no-annotate --no-header --quiet \
		--output-file constraints.txt
	echo "torch==$(TORCH_VERSION)" >> constraints.txt

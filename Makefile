# Each target installs what it needs into .venv. Only Python 3.11+ and make are required.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test test-spark lint bench bench-spark bench-rules bench-commands bench-scale bench-hiding hiding-figures bench-noise noise-figures

demo: $(VENV)/.installed
	$(BIN)/basketry demo

test: $(VENV)/.installed-test
	$(BIN)/python -m pytest --numprocesses 2 $(ARGS)

test-spark: $(VENV)/.installed-test-spark
	$(BIN)/python -m pytest tests/spark $(ARGS)

lint: $(VENV)/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint --processes 2 --disable-progress-bar sql

bench: $(VENV)/.installed-bench
	$(BIN)/python benchmarks/mining.py $(ARGS)

bench-rules: $(VENV)/.installed-bench
	$(BIN)/python benchmarks/rules.py $(ARGS)

bench-spark: $(VENV)/.installed-spark
	$(BIN)/python benchmarks/spark.py $(ARGS)

bench-commands: $(VENV)/.installed
	$(BIN)/python benchmarks/commands.py $(ARGS)

bench-scale: $(VENV)/.installed
	$(BIN)/python benchmarks/scale.py $(ARGS)

bench-hiding: $(VENV)/.installed
	$(BIN)/python benchmarks/hiding.py $(ARGS)

COMPARE := $(BIN)/basketry compare --db :memory: --margin 0 --seed 1

hiding-figures: $(VENV)/.installed
	@test -d "$(BASKETRY_DATA)" || { echo "Set BASKETRY_DATA to the folder of public data."; exit 2; }
	mkdir -p docs/figures
	$(COMPARE) "$(BASKETRY_DATA)/benchmarks/retail.dat.gz" --min-count 124 \
		--random 5,13,25,50,100,150 --out docs/figures/hiding-retail.png
	$(COMPARE) "$(BASKETRY_DATA)/benchmarks/mushroom.dat.gz" --min-count 2031 \
		--random 5,13,25,50,100,150,200,300 --out docs/figures/hiding-mushroom.png

bench-noise: $(VENV)/.installed-bench
	$(BIN)/python benchmarks/noise.py $(ARGS)

noise-figures: $(VENV)/.installed
	$(BIN)/python benchmarks/noise_paper.py figures

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) .
	@touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/pip
	$(INSTALL) ".[$*]"
	@touch $@

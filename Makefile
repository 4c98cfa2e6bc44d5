PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: run test lint setup gpu-check

run: setup
	privacy-circuits run

test: setup
	pytest -q -n 2

lint: setup
	ruff check .
	ruff format --check .
	mypy
	snakefmt --check Snakefile rules workflow
	snakemake --lint

# Needs a CUDA GPU with 40 GB, and no download.
gpu-check: setup
	pytest -q -m gpu
	python -m benchmarks.full_size

setup: .venv/installed

.venv/installed: pyproject.toml envs/constraints.txt
	@test -x .venv/bin/pip || $(PYTHON) -c 'import sys; sys.exit("Needs Python 3.11 or newer: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --constraint envs/constraints.txt --editable '.[dev]'
	touch $@

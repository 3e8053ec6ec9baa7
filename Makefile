# `make demo` and `make test` set everything up. They touch only .venv and, if it is missing, install MiniZinc.
PYTHON ?= python3
BIN := .venv/bin
SOURCES := setup.py $(wildcard csrc/* fzn_genet/*/*.pyx fzn_genet/*/*.pxd)
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
export MZN_SOLVER_PATH := $(CURDIR)/.venv/solvers

.PHONY: demo test lint checked tools clean

demo: .venv/built
	$(BIN)/genet register
	minizinc --solver genet --intermediate-solutions --time-limit 3000 examples/timetable.mzn examples/timetable.dzn

test: .venv/built
	$(BIN)/pytest

lint: .venv/built
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint fzn_genet
	$(BIN)/mypy

# The tests again, on a build in which every vector access is checked.
checked: .venv/built
	GENET_FLAGS="-D_GLIBCXX_ASSERTIONS" $(BIN)/python setup.py -q build_ext --inplace --force
	$(BIN)/pytest; status=$$?; $(BIN)/python setup.py -q build_ext --inplace --force; exit $$status

.venv/built: .venv/installed $(SOURCES) | tools
	$(BIN)/python setup.py -q build_ext --inplace
	$(BIN)/genet register --dir .venv/solvers
	touch $@

.venv/installed: pyproject.toml | tools
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q "setuptools>=77" "cython>=3.1"
	$(BIN)/python setup.py -q build_ext --inplace
	$(BIN)/pip install -q --no-build-isolation -e ".[dev]"
	touch $@

tools:
	@missing=; \
	command -v c++ >/dev/null || missing="$$missing g++"; \
	command -v minizinc >/dev/null || missing="$$missing minizinc"; \
	$(PYTHON) -c 'import ensurepip, os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null \
		|| missing="$$missing python3-dev python3-venv"; \
	if [ -z "$$missing" ]; then :; \
	elif command -v apt-get >/dev/null; then $(SUDO) apt-get update -qq && $(SUDO) apt-get install -y -qq $$missing; \
	else echo "Install a C++17 compiler (g++ or clang), Python 3.10 or later with its headers and venv module," \
		"and MiniZinc 2.6 or later (https://www.minizinc.org) on the PATH. Missing here:$$missing"; exit 1; fi

clean:
	rm -rf .venv build dist *.egg-info fzn_genet/*/*.so

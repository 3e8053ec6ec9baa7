# `make demo` and `make test` set everything up. They use .venv, and install system packages only if missing.
PYTHON ?= python3
BIN := .venv/bin
SOURCES := setup.py $(wildcard csrc/* fzn_genet/*/*.pyx fzn_genet/*/*.pxd)
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: demo test lint checked tools clean

demo: .venv/built
	$(BIN)/genet register
	minizinc --solver genet --intermediate-solutions --time-limit 3000 examples/timetable.mzn examples/timetable.dzn

test: .venv/built
	$(BIN)/pytest

lint: .venv/built
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint fzn_genet benchmarks
	$(BIN)/mypy

# The tests again, on a build in which every vector access is checked.
checked: .venv/built
	GENET_FLAGS="-D_GLIBCXX_ASSERTIONS" $(BIN)/python setup.py -q build_ext --inplace --force
	$(BIN)/pytest; status=$$?; $(BIN)/python setup.py -q build_ext --inplace --force; exit $$status

# Installing compiles everything; after that only what has changed is compiled.
.venv/built: .venv/installed $(SOURCES) | tools
	[ -z "$$(find $(SOURCES) -newer .venv/installed)" ] || $(BIN)/python setup.py -q build_ext --inplace
	touch $@

.venv/installed: pyproject.toml | tools
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e ".[dev]"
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

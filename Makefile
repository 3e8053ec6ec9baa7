# `make demo` and `make test` set everything up. They use .venv, and install system packages only if missing.
PYTHON ?= python3
PYTHON_CHECK := import ensurepip, os, sys, sysconfig; \
	os.stat(sysconfig.get_path("include") + "/Python.h"); sys.exit(sys.version_info < (3, 15))
BIN := .venv/bin
SOURCES := setup.py $(wildcard csrc/* fzn_genet/*/*.pyx fzn_genet/*/*.pxd)
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
# A pattern, since Debian has this package only from release 13.
CHUFFED := ?exact-name(chuffed-flatzinc)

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

# The tests that stay in one process, on a build with sanitizers. SANITIZE=thread looks for data races instead.
SANITIZE ?= address,undefined
CHECKED ?= $(addprefix tests/test_,against_brute_force.py explanations.py linear_relaxation.py network.py) \
	$(addprefix tests/test_,preprocessing.py bad_input.py::test_damaged_files_are_read_or_refused)
RUNTIME = $(if $(filter thread,$(SANITIZE)),libtsan.so,libasan.so)
checked: .venv/built
	rm -rf build/checked && mkdir -p build/checked && cp -r fzn_genet msc mzn_lib build/checked
	GENET_FLAGS="-O1 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=$(SANITIZE) -fno-sanitize-recover=all" \
		$(BIN)/python setup.py -q build_ext --force --build-lib build/checked --build-temp build/checked/objects
	LD_PRELOAD="$$(c++ -print-file-name=$(RUNTIME)) $$(c++ -print-file-name=libstdc++.so)" ASAN_OPTIONS=detect_leaks=0 \
		TSAN_OPTIONS=halt_on_error=1 PYTHONPATH=build/checked $(BIN)/pytest -s $(CHECKED)

# Installing compiles everything; after that only what has changed is compiled.
.venv/built: .venv/installed $(SOURCES) | tools
	[ -z "$$(find $(SOURCES) -newer .venv/installed)" ] || $(BIN)/python setup.py -q build_ext --inplace
	touch $@

.venv/installed: pyproject.toml | tools
	@$(PYTHON) -c '$(PYTHON_CHECK)' 2>/dev/null || { echo "Genet needs Python 3.15 or later with its headers and venv" \
		"module, and $(PYTHON) is not that. Name another with PYTHON=PATH."; exit 1; }
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install -q -e ".[dev]"
	touch $@

tools:
	@missing=; \
	command -v c++ >/dev/null || missing="$$missing g++"; \
	command -v minizinc >/dev/null || missing="$$missing minizinc $(CHUFFED)"; \
	if [ -z "$$missing" ]; then :; \
	elif command -v apt-get >/dev/null; then $(SUDO) apt-get update -qq && $(SUDO) apt-get install -y -qq $$missing; \
	else echo "Install a C++17 compiler (g++ or clang), and MiniZinc 2.6 or later (https://www.minizinc.org)" \
		"on the PATH. Missing here:$$missing"; exit 1; fi

clean:
	rm -rf .venv build dist *.egg-info fzn_genet/*/*.so

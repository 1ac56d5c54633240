# Every target sets up what it needs in .venv. You bring Python 3.11 or later, and a JDK or conda.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
JAVA := $(shell find java -name '*.java')
BENCH := $(BIN)/python -m benchmarks $(if $(DATA),--data "$(DATA)")

# Without a javac, conda fetches a JDK into .venv, which then builds and runs everything.
ifeq ($(shell javac -version >/dev/null 2>&1 || test -x "$${JAVA_HOME:-unset}/bin/javac" || echo none),none)
JDK := .venv/jdk/lib/jvm
export JAVA_HOME := $(CURDIR)/$(JDK)
export PATH := $(JAVA_HOME)/bin:$(PATH)
endif

.PHONY: demo test test-slow lint docs figures dist bench

demo: $(READY)
	$(BIN)/wekaecoc evaluate glass --preset quickecoc

test: $(READY)
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 -m "not slow"

test-slow: $(READY)
	$(BIN)/python -m pytest -q -n 2 -m slow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/clang-format --dry-run --Werror $(JAVA)
	javac --release 11 -Xlint:all,-path -Werror -d build/classes \
	  -cp "$$($(BIN)/wekaecoc about --classpath)" $(JAVA)

docs: $(READY)
	$(BIN)/sphinx-build --quiet --fail-on-warning --keep-going docs build/docs

figures: $(READY)
	$(BIN)/python docs/figures.py

dist: $(READY)
	$(BIN)/pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist .
	$(BIN)/wekaecoc package -o dist/wekaecoc.zip

# DATA=DIR makes the benchmarks read DIR/NAME.arff in place of the bundled and generated sets.
bench: $(READY)
	$(BENCH) weka sklearn.runs sklearn.classifier scaling.tenfold scaling.sparse classes.small

# bench-NAME runs benchmarks/bench_NAME.py, and bench-NAME.PART one part of it.
bench-%: $(READY)
	$(BENCH) $*

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/jdk/lib/jvm: | $(BIN)/pip
	@conda=$$(command -v micromamba || command -v mamba || command -v conda) || { echo \
	  "No javac: install a JDK (Debian, Ubuntu: default-jdk-headless; Homebrew: openjdk), or conda."; \
	  exit 1; }; \
	echo "No javac, so $$conda fetches a JDK into .venv/jdk."; \
	"$$conda" create --yes --quiet --prefix "$(CURDIR)/.venv/jdk" --override-channels \
	  --channel conda-forge 'openjdk>=17,<22'
	echo 'export JAVA_HOME="$(JAVA_HOME)" PATH="$(JAVA_HOME)/bin:$$PATH"' >> $(BIN)/activate

$(READY): pyproject.toml java/build_hook.py $(JAVA) | $(BIN)/pip $(JDK)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q wekaecoc
	touch $@

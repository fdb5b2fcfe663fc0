# Every target installs what it needs: uv into .tools/, then the locked packages into .venv/.
PYTHON ?= python3
UV_VERSION := 0.14.0
UV := .tools/uv-$(UV_VERSION)/bin/uv
RUN := $(UV) run --locked
BUILD := $(RUN) jupyter-book build . --warningiserror --nitpick --keep-going
PACKAGE := $(shell find pcafa data questions -type f -not -name '*.pyc') uv.lock
OLDEST := .tools/oldest
PORT ?= 8000

.PHONY: book test test-quick lab serve pdf lint test-site test-oldest bench sweep notebooks lock clean

book: _build/.current _build/html/lite/index.html | $(UV)
	$(BUILD) || (rm $<; exit 1)

test: | $(UV)
	$(RUN) pytest

test-quick: | $(UV)
	$(RUN) pytest tests -m "not slow" --dist worksteal

lab: | $(UV)
	$(RUN) --group lab jupyter lab notebooks

serve: book
	$(RUN) python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

pdf: book
	$(BUILD) --builder singlehtml
	$(RUN) python -m tools.site.pdf _build/singlehtml _build/pcafa.pdf

lint: | $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports --no-cache

test-site: book
	$(RUN) pytest tests/site --dist load

# The package alone, on the lowest versions that pyproject.toml allows. Their warnings are not ours.
test-oldest: | $(UV)
	$(UV) venv --quiet --clear $(OLDEST)
	$(UV) pip install --quiet --python $(OLDEST) --resolution lowest-direct --editable ".[robust,formats]"
	$(UV) pip install --quiet --python $(OLDEST) --compile-bytecode hypothesis mpmath nbformat polars pypdf pytest pytest-xdist
	OPENBLAS_NUM_THREADS=1 $(OLDEST)/bin/pytest tests --confcutdir tests -o addopts="-q -n 2" -W default::DeprecationWarning \
		--ignore tests/project --ignore tests/datasets --ignore tests/course/test_exercises.py

bench: book
	$(RUN) --group sweep python -m benchmarks.real
	$(RUN) python -m benchmarks.speed
	$(RUN) python -m benchmarks.wide
	$(RUN) python -m benchmarks.confirmatory
	$(RUN) python -m benchmarks.commands
	$(RUN) python -m benchmarks.functions
	$(RUN) python -m benchmarks.pages
	$(RUN) python -m benchmarks.retention

sweep: | $(UV)
	$(RUN) python -m tools.reading.study
	$(RUN) --group sweep python -m benchmarks.outliers
	$(RUN) --group sweep python -m tools.reading.sweep

notebooks: | $(UV)
	$(RUN) python -m tools.notebooks.generate $(PAGES)

lock: | $(UV)
	$(UV) lock
	$(RUN) python -m tools.environment

clean:
	rm -rf _build

# Sphinx reruns a page when the page changes. It cannot know that these change every page.
_build/.current: $(PACKAGE) _config.yml
	rm -rf _build/.doctrees
	mkdir -p _build
	touch $@

_build/html/lite/index.html: $(PACKAGE) tools/site/lite.py $(wildcard tools/site/lite_page/* notebooks/*.ipynb notebooks/*/*.ipynb) | $(UV)
	$(RUN) python -m tools.site.lite $(@D)
	touch $@

# Any Python will do for this, and uv then finds or fetches the one in .python-version. It starts
# outside the project, where pyenv would obey that file and might not have that version.
$(UV):
	cd / && $(PYTHON) -m venv "$(CURDIR)/.tools/uv-$(UV_VERSION)"
	.tools/uv-$(UV_VERSION)/bin/python -m pip install --quiet uv==$(UV_VERSION)

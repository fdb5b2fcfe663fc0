# Every target installs what it needs: uv into .tools/, then the locked packages into .venv/.
PYTHON ?= python3
UV_VERSION := 0.14.0
UV := .tools/uv-$(UV_VERSION)/bin/uv
RUN := $(UV) run --locked
# Sphinx reruns a page when the page changes. It cannot know that these change every page.
COMPUTED_FROM := $(shell find pcafa data -type f -not -name '*.pyc') uv.lock _config.yml

.PHONY: book test lab lint bench notebooks lock clean

book: _build/.current | $(UV)
	$(RUN) jupyter-book build . --warningiserror --nitpick --keep-going || (rm $<; exit 1)

test: | $(UV)
	$(RUN) pytest

lab: | $(UV)
	$(RUN) --group lab jupyter lab notebooks

lint: | $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy

bench: | $(UV)
	$(RUN) python -m benchmarks.speed

notebooks: | $(UV)
	$(RUN) python -m tools.notebooks $(PAGES)

lock: | $(UV)
	$(UV) lock
	$(RUN) python -m tools.environment

clean:
	rm -rf _build

_build/.current: $(COMPUTED_FROM)
	rm -rf _build/.doctrees _build/html
	mkdir -p _build
	touch $@

$(UV):
	$(PYTHON) -m venv .tools/uv-$(UV_VERSION)
	.tools/uv-$(UV_VERSION)/bin/python -m pip install --quiet uv==$(UV_VERSION)

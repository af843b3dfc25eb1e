PYTHON ?= python3
BIN := .venv/bin
SOURCES := pyproject.toml CMakeLists.txt $(shell find cpp python/leffort -type f ! -name '*.pyc')

.PHONY: demo test bench

demo: .venv/installed
	$(BIN)/leffort segment "$$($(BIN)/python -c 'import sklearn; print(sklearn.__path__[0])')/datasets/images/china.jpg" -o out
	@echo "Look at out/china.overlay.png"

test: .venv/installed
	$(BIN)/pip install --quiet --group test
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/pytest

bench: .venv/installed
	$(BIN)/pip install --quiet --group bench
	$(BIN)/pip install --quiet --no-build-isolation fast-slic
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python bench/speed.py
	$(BIN)/python bench/superpixels.py

.venv/installed: $(SOURCES)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet 'pip>=25.1'
	$(BIN)/pip install --quiet --config-settings=build-dir=build/python \
		--config-settings=cmake.define.LEFFORT_TRAINING=ON '.[all]'
	touch $@

PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint wheel vsix benchmark

demo: .venv/installed
	$(BIN)/symcheck run derivations --report derivations.tex

test: .venv/installed
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# setuptools would put files into the wheel that an earlier build left behind.
wheel: .venv/installed
	rm -rf build dist
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .

# The VS Code extension; needs Node.js 20 or later.
vsix:
	mkdir -p dist
	cd editors/vscode && npm install --no-package-lock --no-audit --no-fund --loglevel=error \
		&& npm test && npm run package -- --out ../../dist/symcheck.vsix

# make benchmark CLAIMS=claims.jsonl NOTES=folder; each is optional.
benchmark: .venv/installed $(if $(CLAIMS),.venv-peers/installed)
	$(BIN)/python benchmarks/run.py \
		$(if $(CLAIMS),--claims $(CLAIMS) --peers .venv-peers/bin/python) \
		$(if $(NOTES),--notes $(NOTES))

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

.venv-peers/installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet --requirement $<
	touch $@

# Needs Python 3.11 or later, and make. uv installs the rest, and is itself installed in .uv if it is missing.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.uv/bin/uv)

# Every process of the site and the tests would otherwise compile the source again as it starts.
unexport PYTHONDONTWRITEBYTECODE

SPREAD := -n 2 --dist loadfile --no-loadscope-reorder

.PHONY: run test check

# Pass options like this: make run ARGS="--port 8080"
run: $(UV)
	@$(UV) sync --frozen --no-dev --inexact --quiet
	@exec .venv/bin/samplewise serve --demo $(ARGS)

test: $(UV)
	$(UV) run --frozen pytest $(SPREAD)
	$(UV) run --frozen python -m tests.postgres $(SPREAD) -m database

check: $(UV)
	$(UV) lock --check
	$(UV) run --frozen ruff check
	$(UV) run --frozen ruff format --check
	$(UV) run --frozen mypy
	$(UV) run --frozen lint-imports
	$(UV) run --frozen python manage.py makemigrations --check --dry-run --settings tests.settings

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv

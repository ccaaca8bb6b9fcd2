# Needs Python 3.11 or later, and make. uv installs the rest, and is itself installed in .uv if it is missing.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.uv/bin/uv)

# Every process of the site and the tests would otherwise compile the source again as it starts.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test check bench tools test-sqlite test-postgres

# Pass options like this: make run ARGS="--port 8080"
run: $(UV)
	@$(UV) sync --frozen --no-dev --inexact --quiet
	@exec .venv/bin/samplewise serve --demo $(ARGS)

tools: $(UV)
	@$(UV) sync --frozen --inexact --quiet

# Side by side, since each spends part of its time waiting for a server or a browser.
test: tools
	@$(MAKE) --no-print-directory -j2 test-sqlite test-postgres

test-sqlite: tools
	.venv/bin/pytest -n 2 --dist loadfile --no-loadscope-reorder

# Its report is held back until it ends, so that the two do not mix.
test-postgres: tools
	@report=$$(.venv/bin/python -m tests.postgres -m database 2>&1); status=$$?; printf '\nOn PostgreSQL and Redis:\n%s\n' "$$report"; exit $$status

check: tools
	$(UV) lock --check
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports
	.venv/bin/python manage.py makemigrations --check --dry-run --settings tests.settings

# Rewrites docs/benchmarks.md. For some of it: make bench PARTS="load plans", or PARTS=speed
bench: $(UV)
	@$(UV) sync --frozen --inexact --quiet --group bench
	.venv/bin/python -m benchmarks $(PARTS)

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv

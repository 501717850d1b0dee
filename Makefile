PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# A test that ends its worker, as one that hangs does, would otherwise be tried again by each new worker.
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --max-worker-restart 0
# Biome formats and lints the scripts and styles. To use a copy that you already have: make lint BIOME=biome
BIOME_VERSION := $(shell sed -n 's|^. @biomejs/biome==||p' constraints.txt)
OWN_BIOME := .venv/biome-$(BIOME_VERSION)/node_modules/.bin/biome
BIOME ?= $(OWN_BIOME)
MAKEMESSAGES := $(BIN)/clubhouse makemessages $(if $(LOCALE),--locale $(LOCALE),--all) --add-location file \
	--no-obsolete --ignore tests --ignore docs --ignore dist --ignore static/vendor

.PHONY: demo run test test-quick test-postgres compiled bench lint format messages

demo: .venv/installed
	@$(BIN)/clubhouse serve --demo --host $(HOST) --port $(PORT)

run: .venv/installed $(if $(DATABASE_URL),.venv/installed-postgres)
	@$(BIN)/clubhouse serve --host $(HOST) --port $(PORT)

# A file's tests stay together, since they may share a server or a browser. tests/kinds.py orders the files.
BY_FILE := --dist loadfile --no-loadscope-reorder

test: compiled
	$(PYTEST) $(BY_FILE) $(ARGS)

test-postgres: compiled
	$(BIN)/python -m tests.postgres $(PYTEST) $(BY_FILE) -m "database and not browser" $(ARGS)

test-quick: .venv/installed-dev
	$(PYTEST) --dist worksteal -m "not (browser or server or sweep)" $(ARGS)

# The tests start Python hundreds of times. Each would spend most of a second on this, and keep none of it.
compiled: .venv/installed-dev
	@$(BIN)/python -m compileall -q clubhouse handicaps matches ratings tests

bench: compiled
	@$(BIN)/python -m tests.benchmarks $(ONLY)

# These load the settings, which must not touch a real club's folder or database.
lint messages: export CLUBHOUSE_DATA := .venv/lint-data
lint messages: export DATABASE_URL :=

lint: .venv/installed-dev $(filter $(OWN_BIOME),$(BIOME))
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djangofmt --check templates
	$(BIN)/djangofmt check templates
	@$(BIN)/python -m tests.line_lengths
	$(BIOME) check --error-on-warnings .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/clubhouse makemigrations --check --dry-run

format: .venv/installed-dev $(filter $(OWN_BIOME),$(BIOME))
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	$(BIN)/djangofmt check --fix templates
	$(BIN)/djangofmt templates
	$(BIOME) check --write .

# Bring every catalogue in clubhouse/locale up to date, and compile it. To start one: make messages LOCALE=de
messages: .venv/installed
	@command -v xgettext >/dev/null || { echo "This needs GNU gettext. On Debian: apt install gettext" >&2; exit 1; }
	$(MAKEMESSAGES) --domain django
	$(MAKEMESSAGES) --domain djangojs
	$(BIN)/clubhouse compilemessages --ignore .venv

# Biome's makers publish it on npm. Nothing else here uses Node.
$(OWN_BIOME): | $(BIN)/pip
	@command -v npm >/dev/null || { \
		echo "The scripts and styles are checked by Biome $(BIOME_VERSION), and fetching it needs npm." >&2; \
		echo "Install npm (on Debian: apt install npm), or name your own Biome: make lint BIOME=biome" >&2; \
		exit 1; }
	npm install --prefix .venv/biome-$(BIOME_VERSION) --no-audit --no-fund --ignore-scripts \
		@biomejs/biome@$(BIOME_VERSION)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Clubhouse needs Python 3.11 or later. Name one with: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Clubhouse into .venv ..."
	@$(PIP) --editable .
	@touch $@

.venv/installed-postgres: pyproject.toml constraints.txt | $(BIN)/pip
	@$(PIP) --editable '.[postgres]'
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Clubhouse and its test tools into .venv ..."
	@$(PIP) --editable '.[dev,postgres]'
	@touch $@ .venv/installed .venv/installed-postgres

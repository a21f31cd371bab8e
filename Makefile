PYTHON ?= python3
JOBS ?= $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: repro test test-slow bench bench-scale bench-gpu

repro: .venv/ready
	.venv/bin/bipersona run --jobs $(JOBS)

test: .venv/ready
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	OMP_NUM_THREADS=1 .venv/bin/pytest -n auto --dist loadfile

test-slow: .venv/ready
	OMP_NUM_THREADS=1 .venv/bin/pytest -n auto --dist loadfile -m slow

bench: .venv-bench/ready
	.venv-bench/bin/python -m benchmarks

bench-scale: .venv/ready
	.venv/bin/python -m benchmarks.scale

# On the host's own Python, since GPU hosts come with their build of torch.
bench-gpu:
	$(PYTHON) -m pytest --noconftest -m '' tests/gpu
	$(PYTHON) -m benchmarks.gpu

.venv/ready: requirements.txt pyproject.toml
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --constraint requirements.txt --editable '.[test]'
	touch $@

# The peers stay apart: transformers imports some of them, which would slow every stage's start.
.venv-bench/ready: requirements.txt pyproject.toml
	test -x .venv-bench/bin/python || $(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install --quiet --constraint requirements.txt --editable '.[peers]'
	touch $@

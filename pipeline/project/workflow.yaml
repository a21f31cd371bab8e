# Fails a pull request whose committed results are stale, or significantly worse than its base's.
# It reads git alone: no data, no model and no secret.
name: compare
on: pull_request
permissions:
  contents: read
jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "PYTHON"
      - name: Install the libraries of `compare`; its code is in pipeline/
        run: pip install LIBRARIES
      - name: Compare with the base branch
        shell: bash
        run: python -m pipeline.cli compare "$GITHUB_BASE_REF" --markdown | tee -a "$GITHUB_STEP_SUMMARY"

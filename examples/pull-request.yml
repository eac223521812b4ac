# Copy to .github/workflows/. It runs the pull request's code, so give it no secrets.
name: handle layer
on: pull_request
permissions:
  contents: read

jobs:
  review:
    # Any runner with handlegen, the CUDA headers, a C compiler, Ninja and cmocka. No GPU is needed.
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      - name: Report what changed
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        # Exit 1 is a breaking change, which is for the reviewer to judge.
        run: handlegen diff "$BASE" spec --format markdown >>"$GITHUB_STEP_SUMMARY" || test $? -eq 1

      - name: Check that out/ is fresh
        run: handlegen generate --check

      - name: Run the generated tests
        run: ninja -C out test

# Reviews the handle layer in a pull request. It runs that request's code, so give it no secrets.
name: handle layer
on: pull_request
permissions:
  contents: read
env:
  # Where handlegen comes from. 'handlegen init --workflows' fills these in.
  HANDLEGEN_REPOSITORY: "OWNER/NAME"
  HANDLEGEN_REVISION: "COMMIT"
defaults:
  run:
    # The folder that holds spec/ and out/.
    working-directory: "FOLDER"

jobs:
  review:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - name: Install the packages
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq gcc ninja-build pkg-config liblua5.4-dev libcmocka-dev

      - name: Build handlegen
        run: |
          git init -q "$RUNNER_TEMP/handlegen"
          cd "$RUNNER_TEMP/handlegen"
          git fetch -q --depth 1 "$GITHUB_SERVER_URL/$HANDLEGEN_REPOSITORY" "$HANDLEGEN_REVISION"
          git checkout -q FETCH_HEAD
          ninja build/handlegen
          echo "$PWD/build" >>"$GITHUB_PATH"

      - name: Install the CUDA headers that the lock was read from
        run: |
          toolkit=$(sed -n 's/^lock .*toolkit = \([0-9]*\).*/\1/p' spec/toolkit.lock.lua)
          micromamba create -y -q -p "$RUNNER_TEMP/cuda" --override-channels -c conda-forge \
            --no-deps "cuda-cudart-dev_linux-64=$((toolkit / 1000)).$((toolkit % 1000 / 10))"
          echo "CUDA_HOME=$RUNNER_TEMP/cuda" >>"$GITHUB_ENV"

      - name: Report what changed
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        # Exit 1 is a breaking change, which is for the reviewer to judge.
        run: handlegen diff "$BASE" spec --format markdown >>"$GITHUB_STEP_SUMMARY" || test $? -eq 1

      - name: Check that out/ is fresh
        run: handlegen generate --check

      - name: Run the generated tests
        # A lean project does not commit them.
        run: handlegen generate && ninja -C out test

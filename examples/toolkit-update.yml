# Tries the newest CUDA Toolkit every week, and opens a pull request if anything has changed.
# The repository's settings must allow workflows to create pull requests.
name: toolkit update
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
permissions:
  contents: write
  pull-requests: write
env:
  # Where handlegen comes from. 'handlegen init --workflows' fills these in.
  HANDLEGEN_REPOSITORY: "OWNER/NAME"
  HANDLEGEN_REVISION: "COMMIT"
defaults:
  run:
    # The folder that holds spec/ and out/.
    working-directory: "FOLDER"

jobs:
  update:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4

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

      - name: Install the newest CUDA headers
        run: |
          micromamba create -y -q -p "$RUNNER_TEMP/cuda" --override-channels -c conda-forge \
            --no-deps cuda-cudart-dev_linux-64
          echo "CUDA_HOME=$RUNNER_TEMP/cuda" >>"$GITHUB_ENV"

      - name: Update
        # Exit 1 asks for a decision. Then nothing is written, and the report is all there is.
        run: |
          handlegen update --format markdown >"$RUNNER_TEMP/report.md" || {
            test $? -eq 1
            echo "NEEDS_DECISION=yes" >>"$GITHUB_ENV"
          }
          handlegen diff HEAD spec --format markdown >>"$RUNNER_TEMP/report.md" || test $? -eq 1

      - name: Run the generated tests
        # A pull request that a workflow opens starts no other workflow, so they run here.
        run: |
          result=pass
          handlegen generate
          ninja -C out test || result=FAIL
          printf '\nThe generated tests %s on this toolkit.\n' "$result" >>"$RUNNER_TEMP/report.md"

      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git add spec out
          if git diff --cached --quiet && [ -z "${NEEDS_DECISION:-}" ]; then
            exit 0
          fi
          # Each toolkit gets one branch, so that a later run never overwrites a reviewer's edits.
          branch=toolkit-$(sed -n '1s/^## Toolkit \([0-9.]*\).*/\1/p' "$RUNNER_TEMP/report.md")
          title="Update the handle layer to CUDA ${branch#toolkit-}"
          if ! git ls-remote --exit-code --heads origin "$branch"; then
            git checkout -q -b "$branch"
            git -c user.name=handlegen -c user.email=handlegen@example.invalid \
              commit -q --allow-empty -m "$title"
            git push -q origin "$branch"
          fi
          # The branch can be there without its pull request, if an earlier run was refused that.
          requests=$(gh pr list --head "$branch" --state all --json number --jq length)
          if [ "$requests" -eq 0 ]; then
            gh pr create --head "$branch" --title "$title" --body-file "$RUNNER_TEMP/report.md"
          fi

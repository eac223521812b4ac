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
jobs:
  update:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/NAME@REVISION
        with: { job: update, folder: "FOLDER" }

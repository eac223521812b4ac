# Reviews the handle layer in a pull request. It runs that request's code, so give it no secrets.
name: handle layer
on: pull_request
permissions:
  contents: read
jobs:
  review:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0, persist-credentials: false }
      - uses: OWNER/NAME@REVISION
        with: { job: review, folder: "FOLDER" }

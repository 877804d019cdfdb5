name: Pull request

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: pull-request-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup target add wasm32-unknown-unknown
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/logpleat
            ~/.cargo/registry
            target
          key: pull-request-${{ hashFiles('Cargo.lock', 'run') }}
          restore-keys: pull-request-
      - run: .ci/run

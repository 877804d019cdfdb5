name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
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
          key: site-${{ hashFiles('Cargo.lock', 'run') }}
          restore-keys: site-
      # This also builds dist/, so only a site that has passed its tests is deployed.
      - run: ./run test
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

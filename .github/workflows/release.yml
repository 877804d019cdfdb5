name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag is the package's version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup target add wasm32-unknown-unknown
      # This also builds dist/, so only a site that has passed its tests is released.
      - run: ./run test
      - run: tests/install-source.sh
      - uses: actions/upload-artifact@v6
        with:
          name: site
          path: dist

  binary:
    needs: site
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, os: ubuntu-latest }
          - { target: aarch64-unknown-linux-musl, os: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, os: macos-latest }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-pc-windows-msvc, os: windows-latest, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/logpleat${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: site
          path: dist
      - run: rustup target add "$TARGET"
      - run: cargo build --release --locked -p logpleat --target "$TARGET"
      - run: .github/action/package.sh "$BINARY" "$TARGET"
      - uses: actions/upload-artifact@v6
        with:
          name: logpleat-${{ matrix.target }}
          path: logpleat-${{ matrix.target }}.tar.gz

  release:
    needs: binary
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: logpleat-*
          merge-multiple: true
      - uses: actions/download-artifact@v7
        with:
          name: site
          path: logpleat-site
      - run: tar czf logpleat-site.tar.gz logpleat-site
      - run: sha256sum logpleat-*.tar.gz >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes logpleat-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}

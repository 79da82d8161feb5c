name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0
  INSTA_UPDATE: "no"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup default stable
      - run: cargo test --workspace --locked --no-fail-fast

  # On the oldest Rust that is supported, whose lints and API listing do not change, and on Debian, whose packages the checks install.
  checks:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt rust-src && rustup target add wasm32-unknown-unknown
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: .ci/run

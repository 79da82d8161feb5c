name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu on offer, so that the binaries need no newer glibc than it has.
          - { os: ubuntu-22.04, platform: linux-x86_64 }
          - { os: ubuntu-22.04-arm, platform: linux-arm64 }
          - { os: macos-latest, platform: macos-arm64 }
          - { os: windows-latest, platform: windows-x86_64, suffix: .exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      NAME: timeline-${{ github.ref_name }}-${{ matrix.platform }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --release --locked -p timeline-cli -p timeline-editor
      - name: Check the fixtures' snapshots with the new binary
        run: target/release/timeline test fixtures
      - name: Pack
        run: |
          mkdir "$NAME"
          cp "target/release/timeline$SUFFIX" "target/release/timeline-editor$SUFFIX" "$NAME"
          cp README.md CHANGELOG.md LICENSE-* timeline-render/LICENSE-DEJAVU "$NAME"
          if [ -n "$SUFFIX" ]; then 7z a "$NAME.zip" "$NAME"; else tar -czf "$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: |
            ${{ env.NAME }}.zip
            ${{ env.NAME }}.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --title "$GITHUB_REF_NAME" ./timeline-*
        env:
          GH_TOKEN: ${{ github.token }}

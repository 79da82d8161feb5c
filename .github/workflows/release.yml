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
          # With the C runtime linked in, so that the binaries need no Visual C++ redistributable.
          - { os: windows-latest, platform: windows-x86_64, suffix: .exe, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      NAME: timeline-${{ github.ref_name }}-${{ matrix.platform }}
      SUFFIX: ${{ matrix.suffix }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      # The runner's C compiler is all that they need: on Linux, X11 and OpenGL are loaded at run time.
      - run: cargo build --release --locked -p timeline-cli -p timeline-editor
      - name: Try the new binaries
        run: |
          target/release/timeline test fixtures tests/released/v2
          target/release/timeline-editor --help
      - name: Pack
        run: |
          mkdir "$NAME"
          cp "target/release/timeline$SUFFIX" "target/release/timeline-editor$SUFFIX" "$NAME"
          cp README.md CHANGELOG.md LICENSE-* timeline-render/LICENSE-DEJAVU "$NAME"
          mkdir "$NAME/editor-font-licences"
          fonts=$(cargo pkgid epaint_default_fonts@0.38)
          cp ~/.cargo/registry/src/*/"epaint_default_fonts-${fonts##*@}"/fonts/*.txt "$NAME/editor-font-licences"
          cat >"$NAME/NOTICE.txt" <<TEXT
          These programs contain Symphonia and triple_buffer, unchanged, under the Mozilla Public License 2.0.
          Their source is in the crates of those names, at the versions in
          $GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_SHA/Cargo.lock
          TEXT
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

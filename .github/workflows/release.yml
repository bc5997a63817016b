# Builds the program for the three systems when a version is tagged, and attaches it to a draft release.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest runner, since a program needs at least the glibc that it was built with.
          - {os: ubuntu-22.04, name: linux-x86_64, program: segue}
          - {os: macos-14, name: macos-arm64, program: segue}
          - {os: windows-2022, name: windows-x86_64, program: segue.exe}
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      PROGRAM: ${{ matrix.program }}
      ARCHIVE: segue-${{ github.ref_name }}-${{ matrix.name }}.tar.gz
    steps:
      - uses: actions/checkout@v4
      - run: rustup update --no-self-update stable
      - run: cargo build --release --locked
      - name: Draw a frame
        run: |
          "target/release/$PROGRAM" frame stories/tour.yaml --renderer cpu -o target/tour.png
      - name: Pack
        run: tar -czf "$ARCHIVE" README.md LICENSE-APACHE LICENSE-MIT -C target/release "$PROGRAM"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: ${{ env.ARCHIVE }}

  publish:
    needs: build
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}

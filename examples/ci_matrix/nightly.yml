# A nightly campaign on four GitHub runners. Copy it to .github/workflows/.
# The project is assumed to get Coppice through FetchContent, and ci/install to install the packages it needs.
name: Nightly campaign

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly-campaign

env:
  COPPICE: build/_deps/coppice-build/bin/coppice

jobs:
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 150
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: ci/install && cmake -B build && cmake --build build --parallel "$(nproc)"
      - name: Fuzz
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          "$COPPICE" pull || echo "Going on without the team's corpus."
          "$COPPICE" export corpus.db
          "$COPPICE" fuzz build --shard "$SHARD/$SHARDS" --budget 2h --from corpus.db --export "shard-$SHARD.db"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.db
          overwrite: true
          retention-days: 3

  merge:
    needs: shard
    if: always()
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: ci/install && cmake -B build && cmake --build build --target coppice --parallel "$(nproc)"
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: |
          "$COPPICE" merge shard-*.db
          "$COPPICE" export corpus.db
          "$COPPICE" list
          "$COPPICE" push  # Add --failures if all who can read the repository may see them.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: corpus
          path: corpus.db
          overwrite: true

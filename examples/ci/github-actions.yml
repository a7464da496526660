# Copy to .github/workflows/properties.yml. It expects Coppice as a submodule in third_party/coppice.
name: Properties

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  pull-request:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    env:
      COPPICE_TOTAL_BUDGET: 5m
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 50
          submodules: true
      - uses: actions/cache/restore@v4
        with:
          path: coppice-cache
          key: coppice-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: coppice-
      - name: Install Coppice
        run: |
          third_party/coppice/scripts/setup
          cmake -S third_party/coppice -B "$RUNNER_TEMP/coppice" -G Ninja -DBUILD_TESTING=OFF
          cmake --build "$RUNNER_TEMP/coppice"
          sudo cmake --install "$RUNNER_TEMP/coppice"
      - name: Test
        run: |
          git fetch --depth=50 origin "+refs/heads/$GITHUB_BASE_REF:refs/remotes/origin/$GITHUB_BASE_REF"
          if [ -f coppice-cache/corpus.db ]; then coppice merge coppice-cache/corpus.db; fi
          cmake -B build -G Ninja
          cmake --build build
          ctest --test-dir build -j"$(nproc)" --output-on-failure --output-junit junit.xml
      - name: Report
        if: ${{ !cancelled() }}
        run: |
          coppice report coppice-results
          coppice export coppice-results/corpus.db
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: coppice-results
          path: |
            coppice-results
            build/junit.xml

  # Runs on the default branch, whose caches every pull request can read.
  nightly:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-24.04
    env:
      COPPICE_BUDGET: 1h
      COPPICE_TOTAL_BUDGET: 1h
      COPPICE_KEEP_GOING: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          submodules: true
      - uses: actions/cache/restore@v4
        with:
          path: coppice-cache
          key: coppice-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: coppice-
      - name: Install Coppice
        run: |
          third_party/coppice/scripts/setup
          cmake -S third_party/coppice -B "$RUNNER_TEMP/coppice" -G Ninja -DBUILD_TESTING=OFF
          cmake --build "$RUNNER_TEMP/coppice"
          sudo cmake --install "$RUNNER_TEMP/coppice"
      - name: Test
        run: |
          if [ -f coppice-cache/corpus.db ]; then coppice merge coppice-cache/corpus.db; fi
          cmake -B build -G Ninja
          cmake --build build
          ctest --test-dir build -j"$(nproc)" --output-on-failure -L property
      - name: Report
        if: ${{ !cancelled() }}
        run: |
          coppice gc
          coppice export coppice-cache/corpus.db
          coppice report coppice-results
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: coppice-cache
          key: coppice-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: coppice-results
          path: |
            coppice-results
            coppice-cache

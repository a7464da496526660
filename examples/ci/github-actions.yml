# Copy to .github/workflows/properties.yml. It expects Coppice as a submodule in third_party/coppice.
name: Properties

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # It only reads, so it serves forks too.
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
      - name: Install Coppice
        run: |
          third_party/coppice/scripts/setup
          cmake -S third_party/coppice -B "$RUNNER_TEMP/coppice" -G Ninja -DBUILD_TESTING=OFF
          cmake --build "$RUNNER_TEMP/coppice"
          sudo cmake --install "$RUNNER_TEMP/coppice"
      - name: Test
        run: |
          git fetch --depth=50 origin "+refs/heads/$GITHUB_BASE_REF:refs/remotes/origin/$GITHUB_BASE_REF"
          coppice pull || echo "Going on without the team's corpus."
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

  # Minutes after each merge, and an hour each night.
  default-branch:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      COPPICE_BUDGET: ${{ github.event_name == 'push' && 'auto' || '1h' }}
      COPPICE_TOTAL_BUDGET: ${{ github.event_name == 'push' && '5m' || '1h' }}
      COPPICE_KEEP_GOING: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          submodules: true
      - name: Install Coppice
        run: |
          third_party/coppice/scripts/setup
          cmake -S third_party/coppice -B "$RUNNER_TEMP/coppice" -G Ninja -DBUILD_TESTING=OFF
          cmake --build "$RUNNER_TEMP/coppice"
          sudo cmake --install "$RUNNER_TEMP/coppice"
      - name: Test
        run: |
          coppice pull || echo "Going on without the team's corpus."
          cmake -B build -G Ninja
          cmake --build build
          ctest --test-dir build -j"$(nproc)" --output-on-failure -L property
      - name: Report
        if: ${{ !cancelled() }}
        run: |
          coppice report coppice-results
          coppice export coppice-results/corpus.db
          coppice push  # Add --failures if all who can read the repository may see them.
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: coppice-results
          path: coppice-results

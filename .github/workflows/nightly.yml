name: Nightly search

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # All jobs take one fresh seed, so that the shards split one search between them.
  seed:
    runs-on: ubuntu-latest
    outputs:
      seed: ${{ steps.pick.outputs.seed }}
    steps:
      - id: pick
        run: echo "seed=$((RANDOM * 32768 + RANDOM))" >> "$GITHUB_OUTPUT"

  properties:
    needs: seed
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      HELIO_SEED: ${{ needs.seed.outputs.seed }}
      HELIO_RUNS: 10000
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npx vitest run properties

  # Fails if the property suite notices less than 95% of the kernel's mutants: see stryker.config.mjs.
  mutation:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npm run mutation
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: mutation
          path: coverage/mutation

  search:
    needs: seed
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SEED: ${{ needs.seed.outputs.seed }}
      SHARD: ${{ matrix.shard }}/4
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      # The newest corpus that any earlier night has saved.
      - uses: actions/cache/restore@v6
        with:
          path: corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-
      - run: >-
          npx helio-verify check fixtures/isle/*.sim.ts
          --seed "$SEED" --shard "$SHARD" --workers 2 --time 600 --explore 450 --corpus corpus
          --coverage reports/lcov.info
          --out reports/replays --html reports/report.html --junit reports/junit.xml
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: search-${{ matrix.shard }}
          path: reports
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: corpus-${{ matrix.shard }}
          path: corpus
          retention-days: 1
          overwrite: true

  # Files are named by their content, so the shards' folders merge by copying. The next search drops what adds nothing.
  corpus:
    needs: search
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: corpus-*
          path: corpus
          merge-multiple: true
      - uses: actions/cache/save@v6
        with:
          path: corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}

name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - name: Keep Node 24 as a second engine
        run: echo "HELIO_NODE24=$(command -v node)" >> "$GITHUB_ENV"
      - uses: actions/setup-node@v7
        with:
          node-version: 20
          cache: npm
      - run: bash .ci/run
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: coverage
          path: coverage

  # The unit tests, and the built command on each kind of game. Both images come with Chrome.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npm run test:unit
      - run: npx vitest run tests/verifier/misbehaving tests/verifier/vitest-line tests/report/init
      # In each system's own shell, which on Windows is PowerShell.
      - run: npx helio-verify check fixtures/isle/glimmer-isle.sim.ts --runs 10 --engines quickjs,chromium
      - run: npx helio-verify replay fixtures/golden --engines node,quickjs
      - run: npx helio-verify check examples/browser/isle.page.ts --runs 2 --frames 120

# The tests on each system. `.ci/run` also has the linters and the editor's tests, and needs Debian.
name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - run: npm ci
      - run: npm run demo
      - if: runner.os == 'Windows'
        run: npm run test:windows
      - if: runner.os != 'Windows'
        # With CI set, a suite whose tool this runner lacks would fail instead of being skipped.
        run: CI='' npx mocha --parallel "test/{unit,e2e}/**/*.test.ts"

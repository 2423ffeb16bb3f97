# .github/workflows/repair.yml
# Replace OWNER with the account that hosts your copy of Fix Until Green, and CI with your workflow's name.
name: Repair
on:
  workflow_run:
    workflows: [CI]
    types: [completed]

permissions: {}
concurrency: repair-${{ github.event.workflow_run.head_branch }}

jobs:
  log:
    if: >-
      github.event.workflow_run.conclusion == 'failure' &&
      github.event.workflow_run.head_repository.full_name == github.repository &&
      !startsWith(github.event.workflow_run.head_branch, 'fix-until-green/')
    runs-on: ubuntu-latest
    permissions:
      actions: read
    steps:
      - run: gh run view "$RUN" --repo "$GITHUB_REPOSITORY" --log-failed > failed.log
        env:
          GH_TOKEN: ${{ github.token }}
          RUN: ${{ github.event.workflow_run.id }}
      - uses: actions/upload-artifact@v4
        with:
          name: log
          path: failed.log

  # Runs code that a model wrote, so it can write nothing to the repository.
  repair:
    needs: log
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.workflow_run.head_sha }}
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: log
          path: ${{ runner.temp }}
      - name: Install the sandbox
        run: |
          sudo apt-get update && sudo apt-get install -y bubblewrap socat ripgrep
          # Ubuntu 24.04 denies the user namespaces that bubblewrap needs.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - uses: OWNER/fix-until-green@main
        with:
          step: repair
          log: ${{ runner.temp }}/failed.log
          folder: ${{ runner.temp }}/result
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: result
          path: ${{ runner.temp }}/result

  # Holds the token, so it runs nothing of the repository's.
  publish:
    needs: repair
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.workflow_run.head_sha }}
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: result
          path: ${{ runner.temp }}/result
      - uses: OWNER/fix-until-green@main
        with:
          step: publish
          folder: ${{ runner.temp }}/result
        env:
          GITHUB_TOKEN: ${{ github.token }}

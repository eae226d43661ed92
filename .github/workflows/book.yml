name: book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 55
    env:
      FREPBOOK_DATA: /home/runner/frepbook-data
      FREPBOOK_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      # A saved cache cannot be changed, so each has a key of its own, and a run completes the newest.
      # None is taken from another registry: a corpus is read as a whole folder, with any files since dropped.
      - id: restore
        uses: actions/cache/restore@v6
        with:
          path: ${{ env.FREPBOOK_DATA }}
          key: data-${{ hashFiles('data/registry.txt') }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: data-${{ hashFiles('data/registry.txt') }}-
      - name: Note the time before downloading
        id: mark
        run: mkdir -p "$FREPBOOK_DATA" && touch "$RUNNER_TEMP/restored"
      # This fails if any download does, so a book without the authors' tables is never published.
      - name: Download, test and build
        timeout-minutes: 45  # less than the job's, which leaves time to save the downloads
        run: .ci/run
      - name: Look for new downloads
        id: downloads
        if: always() && steps.mark.outcome == 'success'
        run: echo "new=$(find "$FREPBOOK_DATA" -type f -newer "$RUNNER_TEMP/restored" -print -quit)" >> "$GITHUB_OUTPUT"
      - if: always() && steps.downloads.outputs.new != ''
        uses: actions/cache/save@v6
        with:
          path: ${{ env.FREPBOOK_DATA }}
          key: ${{ steps.restore.outputs.cache-primary-key }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  small-report:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      - run: pip install -c requirements.txt -e .
      - run: frepbook build -p vectors tests/data/vowels.csv --out small-report
      - run: test -f small-report/html/index.html
        shell: bash

  oldest-libraries:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: .ci/oldest

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

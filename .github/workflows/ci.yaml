name: CI

on:
  push: { branches: [main] }
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    # Debian, since Ubuntu's Chromium is a snap.
    container:
      image: debian:12
      options: --security-opt seccomp=unconfined
    steps:
      - run: apt-get update -q && apt-get install -qy --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /root/.m2/repository
          key: maven-${{ hashFiles('**/pom.xml') }}
          restore-keys: maven-
      - uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none }
      - run: .ci/run

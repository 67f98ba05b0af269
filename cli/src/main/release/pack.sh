#!/usr/bin/env bash
# Packs a release directory as NAME.tar.gz, and removes it. Equal jars become hard links, so that each is stored once, and a
# service's directory can still be copied by itself.
set -euo pipefail

cd "$(dirname "$1")"
name=$(basename "$1")

find "$name" -name '*.jar' -exec cksum {} + | sort | while read -r _ _ jar; do
  if [[ -n ${first:-} ]] && cmp -s "$first" "$jar"; then
    ln -f "$first" "$jar"
  else
    first=$jar
  fi
done
tar --owner=0 --group=0 --numeric-owner -czf "$name.tar.gz" "$name"
rm -r "$name"

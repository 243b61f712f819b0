#!/bin/sh
# Installs the peers, at their locked versions, into tests/bench/.cache.
set -eu
cd "$(dirname "$0")"
mkdir -p ../.cache/typescript
cache=$(cd ../.cache && pwd)

if ! cmp -s conda.txt "$cache/conda.txt"; then
	micromamba create --quiet --yes --prefix "$cache/conda" --channel conda-forge --override-channels --file conda.txt
	cp conda.txt "$cache"
fi

cp typescript/*.js typescript/package*.json "$cache/typescript"
if ! cmp -s typescript/package-lock.json "$cache/npm.json"; then
	(cd "$cache/typescript" && npm ci --silent --ignore-scripts)
	cp typescript/package-lock.json "$cache/npm.json"
fi

go build -C go -buildvcs=false -o "$cache/bin/" ./floor ./gosdk ./mcpgo

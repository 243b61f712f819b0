#!/bin/sh
# Starts the program that fits this computer.
set -eu
case $(uname -s) in Darwin) os=darwin ;; *) os=linux ;; esac
case $(uname -m) in
x86_64) arch=amd64 ;;
arm64 | aarch64) arch=arm64 ;;
*) echo "inventory-mcp has no build for $(uname -m)" >&2 && exit 1 ;;
esac
program=$(dirname "$0")/inventory-mcp_${os}_$arch
# Some hosts drop file modes when they unpack a bundle.
[ -x "$program" ] || chmod u+x "$program"
exec "$program" "$@"

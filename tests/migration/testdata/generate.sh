#!/bin/bash
# Writes format1/ with a build of commit ca013c3, the last of format 1: a ledger, and that program's output for it.
# Usage: generate.sh PROGRAM
set -euo pipefail
program=$(realpath "$1")
cd "$(dirname "$0")"
rm -rf format1 && mkdir format1 && cd format1
export TZ=UTC INVENTORY_DB=$PWD/ledger.db

run_on() { "$program" --today "$1" "${@:2}" >/dev/null; }
call_tool() {
  printf '%s\n' '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"fixture","version":"1"}}}' \
    '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"'"$2"'","arguments":'"$3"'}}' |
    "$program" --today "$1" serve --allow-proposals | grep -q structuredContent
}

cat >items.csv <<'CSV'
name,sku,unit,quantity,price,cost,supplier,pack name,pack size,lead time days,minimum
Flour,F25,kg,400,1.2,0.85,Mill,25 kg sack,25,2,
Butter,B10,kg,90.5,,7.123456,Dairy,case,10,3,8
Milk,,l,160,1.1,,Dairy,crate,12,1,
Azúcar,007,kg,-3,,,,,,,
Cup,CUP-S,,500,0.1,,,,,,
Cup,CUP-L,,250,0.15,,,,,,
CSV
{
  echo date,name,kind,quantity,shortfall,note
  for day in $(seq -w 2 31); do
    number=$((10#$day))
    ((number % 7 == 1)) && continue
    echo "2026-03-$day,Flour,use,$((8 + number % 5)).5,,"
    echo "2026-03-$day 10:15:33,Butter,use,$((1 + number % 3)),$((number == 20 ? 2 : 0)),"
    echo "2026-03-$day,Milk,use,$((3 + number % 4)),,"
    ((number % 3)) || echo "2026-03-$day,Yeast,use,0.25,,\"=1+1, and \"\"quotes\"\"\""
  done
} >sales.csv

run_on 2026-03-01 import items.csv --date 2026-03-01
run_on 2026-03-01 settings --time-zone America/Mexico_City --open-days mon-sat --review-days 2 --closed 2026-04-02,2026-12-25
run_on 2026-03-31 import sales.csv
run_on 2026-03-31 item set Butter --name "Salted butter" --sku B11 --service-level 0.98 --usual-order-packs 2
run_on 2026-03-31 item add "Baking paper"
run_on 2026-03-31 record count Milk 120 --date 2026-03-10
run_on 2026-03-31 record waste Milk 2.5 --date 2026-03-12 --note "Sour"
run_on 2026-03-31 record adjustment CUP-S -12 --date "2026-03-14 16:30"
run_on 2026-03-31 undo 10

run_on 2026-03-16 orders add Flour 4 --due 2026-03-18
run_on 2026-03-18 orders receive 1
run_on 2026-03-23 orders add Flour 3
run_on 2026-03-26 orders receive 2 --packs 1
run_on 2026-03-24 orders add Milk 2
run_on 2026-03-25 record receipt Milk 10
run_on 2026-03-27 orders cancel 3
run_on 2026-03-30 orders add B11 2 --due 2026-04-06
run_on 2026-03-31 undo "$("$program" --today 2026-03-31 record receipt B11 20 --json | grep -om1 '"id": *[0-9]*' | grep -o '[0-9]*')"

call_tool 2026-03-31 propose_movement '{"name":"Flour","kind":"waste","quantity":1.5,"reason":"expired","note":"Damp","request_id":"first"}'
call_tool 2026-03-31 propose_order '{"name":"Milk","packs":3}'
call_tool 2026-03-31 propose_movement '{"name":"Milk","kind":"receipt","quantity":900}'
call_tool 2026-04-01 propose_movement '{"name":"Flour","kind":"count","quantity":200,"request_id":"second"}'
call_tool 2026-04-01 propose_order '{"name":"Flour","packs":2}'
call_tool 2026-04-01 get_stock '{"name":"Butter"}'
call_tool 2026-04-01 get_stock '{"name":"no such thing"}'
run_on 2026-04-01 proposals approve 1
run_on 2026-04-01 proposals approve 2
run_on 2026-04-01 proposals reject 3
run_on 2026-04-03 record use Flour 11

"$program" token create desk --scope propose --json >token_active.json
"$program" token create phone --json >token_revoked.json
run_on 2026-04-03 token revoke phone

# Each line of the list is a file name and the arguments that print the file.
mkdir expected
while read -r name arguments; do
  # shellcheck disable=SC2086
  "$program" --today 2026-04-03 $arguments | sed "s|$PWD/||" >"expected/$name"
done <../commands.txt
# A writing command moves the last commits into the ledger's file.
run_on 2026-04-03 check

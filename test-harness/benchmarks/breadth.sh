#!/usr/bin/env bash
# Times features through the command line, and prints a Markdown table.
# Usage: breadth.sh [PATTERN], which runs only the cases whose names match the regular expression.
set -euo pipefail
export LC_ALL=C
# One limit for small and large inputs shows that the heap does not grow with them.
export JAVA_OPTS=${JAVA_OPTS:--Xmx256m}

home=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../..
only=${1:-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# measure NAME ARGUMENT...
measure() {
  [[ $1 =~ $only ]] || return 0
  local TIMEFORMAT='%R %U %S'
  { time "$home/trailbridge" "${@:2}" >out.log 2>&1; } 2>time.log || {
    tail out.log >&2
    exit 1
  }
  awk -v name="$1" '{ printf "| %s | %.1f | %.1f |\n", name, $1, $2 + $3 }' time.log
}

# replay NAME FILE GENERATOR..., in both modes
replay() {
  for mode in audit-log stage-and-merge; do
    [[ "$1, $mode" =~ $only ]] || continue
    "${@:3}" >"$2"
    measure "$1, $mode" replay --properties "$home/properties/$mode.properties" --local local \
      --group-ops "${group:-1000}" "$2"
    rm -rf local
  done
}

# Of ten operations, six insert, three update one column and one deletes.
json() {
  awk -v count="$1" 'BEGIN {
    for (i = 0; i < count; i++) {
      step = i % 10
      id = step < 6 ? i : i - 6
      printf "{\"table\":\"SHOP.ORDERS\",\"op_ts\":\"2026-01-01 00:00:00.%06d\",\"pos\":\"%020d\",", i / 10, i + 1
      printf "\"primary_keys\":[\"ID\"],\"op_type\":"
      if (step < 6) {
        printf "\"I\",\"after\":{\"ID\":%d,\"CUSTOMER\":%d,\"TOTAL\":%.2f,", id, rand() * 1e6, rand() * 1e4
        printf "\"PLACED\":\"2025-%02d-%02d:10:11:12\",\"STATE\":\"open\",\"NOTE\":\"order %d\"}}\n", i % 12 + 1, i % 28 + 1, i
      } else if (step < 9) {
        printf "\"U\",\"before\":{\"ID\":%d},\"after\":{\"ID\":%d,\"STATE\":\"paid\"}}\n", id, id
      } else {
        printf "\"D\",\"before\":{\"ID\":%d}}\n", id
      }
    }
  }'
}

reversed_json() {
  json "$1" | tac
}

binary_trail() {
  java -cp "$home/test-harness/replay/target/test-classes:$home/target/launcher/lib/*" \
    io.trailbridge.replay.input.LargeTrail "$1"
}

# script OPERATIONS KEY CHANGE: inserts, and then as many updates
script() {
  echo "CREATE TABLE shop.orders (id NUMBER(9) $2, total NUMBER(9,2), placed DATE, state VARCHAR2(9));"
  echo "INSERT INTO shop.orders SELECT LEVEL, LEVEL / 4, SYSDATE, 'open' FROM dual CONNECT BY LEVEL <= $(($1 / 2));"
  echo "COMMIT; UPDATE shop.orders SET $3;"
}

large_objects() {
  local page
  page=$(seq 100000 242857 | tr '\n' ' ')
  for id in $(seq "$1"); do
    printf '{"table":"SHOP.SCANS","op_type":"I","op_ts":"2026-01-01 00:00:00","pos":"%020d",' "$id"
    printf '"primary_keys":["ID"],"after":{"ID":%d,"PAGE":"%s"}}\n' "$id" "$page"
  done
}

tables() {
  seq "$1" | sed 's/.*/CREATE TABLE shop.t& (id NUMBER(9) PRIMARY KEY, state VARCHAR2(9));/'
  seq "$1" | sed "s/.*/INSERT INTO shop.t& VALUES (1, 'open'), (2, 'open');/"
}

"$home/trailbridge" --help >/dev/null # Builds, if need be.
mvn --batch-mode --quiet --file "$home/pom.xml" --projects test-harness/replay --also-make -Dquick test-compile
echo '| Case | Wall, s | CPU, s |'
echo '|---|--:|--:|'
for count in 1000 100000 1000000; do
  replay "JSON, $count operations" changes.json json $count
done
for count in 100000 1000000; do
  replay "JSON in reverse, $count operations" changes.json reversed_json $count
  replay "Binary trail, $count operations" tr000000000 binary_trail $count
done
for count in 10000 100000; do
  replay "SQL script, $count operations" changes.sql script $count 'PRIMARY KEY' "state = 'paid'"
  replay "Key changes, $count operations" changes.sql script $count 'PRIMARY KEY' 'id = id + 1'
  replay "No key, $count operations" changes.sql script $count '' "state = 'paid'"
done
for count in 30 300; do
  # Replicat holds a group's operations, so the group is what the heap must fit.
  group=10 replay "Large objects, $count of 1 MB" changes.json large_objects $count
done
for count in 100 1000; do
  replay "Many tables, $count" changes.sql tables $count
done

cat >orders.def <<'END'
Definition for table SHOP.ORDERS
Columns: 3
ID     134  8  0 0 0 1 0  8  8  8 0 0 0 0 1 0 1 3   2 -1 0 0 0
TOTAL  134  9 12 2 0 1 0  8  8  8 0 0 0 0 1 0 0 3   2 -1 0 0 0
NOTE    64 40 24 0 0 1 0 40 40  0 0 0 0 0 1 0 0 0   1 -1 0 0 0
End of definition
END
target=(--properties "$home/properties/stage-and-merge.properties" --local local)
for count in 100000 1000000; do
  (echo ID,TOTAL,NOTE && seq $count | sed 's/.*/&,&.25,order &/') >orders.csv
  for command in load compare; do
    measure "CSV, $count rows, $command" $command "${target[@]}" --defs orders.def --table SHOP.ORDERS orders.csv
  done
  rm -rf local
done

json 10 >changes.json
measure 'Start-up of --help' --help
measure 'Start-up of inspect' inspect changes.json
measure 'Start-up of replay' replay "${target[@]}" changes.json
measure 'Start-up of query' query --local local 'SELECT COUNT(*) FROM SHOP.ORDERS'
measure 'Start-up of status' status "${target[@]}"
measure 'Start-up of check' check "${target[@]}"
measure 'Start-up of demo' demo

#!/usr/bin/env bash
# Creates and starts a Replicat through GoldenGate's REST API. Needs curl and jq.
set -euo pipefail
bodies="$(dirname "$0")/rest"

usage() {
  cat <<'USAGE'
Usage: create-replicat.sh --url URL --user USER --trail NAME [OPTION]... FILE.prm FILE.properties

Creates the Replicat that FILE.prm names, and starts it.
The password is read from OGG_PASSWORD, or asked for.

  --url URL       the Administration Service, as in https://ogg.example:9012
  --trail NAME    the trail to read, as in ea
  --sequence N    the trail file to begin with (default 0)
  --cacert FILE   the certificate that signed the service's own
  --allow-http    send the password unencrypted to another machine
  --no-start      create the Replicat and leave it stopped
USAGE
}

fail() { echo "create-replicat.sh: $1" >&2; exit "${2:-1}"; }

url='' user='' trail='' sequence=0 cacert='' allow_http='' start=yes files=()
while (($#)); do
  case $1 in
    --url | --user | --trail | --sequence | --cacert)
      (($# > 1)) || fail "$1 needs a value." 2
      printf -v "${1#--}" %s "$2"
      shift ;;
    --allow-http) allow_http=yes ;;
    --no-start) start='' ;;
    -h | --help) usage; exit ;;
    -*) fail "Unknown option $1. See --help." 2 ;;
    *) files+=("$1") ;;
  esac
  shift
done
[[ $url && $user && $trail && ${#files[@]} == 2 ]] || { usage >&2; exit 2; }
[[ $sequence =~ ^[0-9]+$ ]] || fail "--sequence must be a number." 2
[[ $url =~ ^https?:// ]] || fail "--url must start with https://" 2
[[ $url == https://* || $url =~ ^http://(localhost|127\.0\.0\.1)(:[0-9]+)?(/|$) || $allow_http ]] ||
  fail "$url would send the password unencrypted. Use https, or add --allow-http." 2
for tool in curl jq; do command -v $tool >/dev/null || fail "$tool is not installed."; done
for file in "${files[@]}"; do [[ -f $file && -r $file ]] || fail "Cannot read $file."; done

# A file's lines as a JSON array.
lines() { jq -Rn '[inputs | ltrimstr("\ufeff") | rtrimstr("\r")]' <"$1"; }

name=$(lines "${files[0]}" |
  jq -r 'first(.[] | capture("^\\s*REPLICAT\\s+(?<name>\\w{1,8})(\\s|$)"; "i").name) | ascii_upcase')
[[ $name ]] || fail "${files[0]} has no REPLICAT line with a name of up to 8 letters and digits."

password=${OGG_PASSWORD:-}
[[ $password ]] || { read -rsp "Password for $user: " password && echo >&2; } ||
  fail "No password. Set OGG_PASSWORD." 2

# Sends METHOD PATH [BODY] and sets $status and $answer. Secrets stay off curl's command line.
send() {
  local options=(--silent --show-error --max-time 120 --request "$1" --write-out '\n%{http_code}')
  [[ $cacert ]] && options+=(--cacert "$cacert")
  [[ $url == http://* ]] && options+=(--noproxy '*')
  (($# > 2)) && options+=(--header 'Content-Type: application/json' --data-binary @-)
  answer=$(printf %s "${3:-}" | curl "${options[@]}" "${url%/}/services/v2/$2" --config <(
    printf 'header = "Authorization: Basic %s"\n' "$(printf %s "$user:$password" | base64 | tr -d '\n')"
  )) || fail "Cannot reach $url."
  status=${answer##*$'\n'}
  answer=${answer%$'\n'*}
}

# Stops, with GoldenGate's own words, unless the last request succeeded.
require() {
  [[ $status == 2* ]] && return
  local why
  why=$(jq -r '[.messages[]?.title] | join(" ")' <<<"$answer" 2>/dev/null) || why=''
  fail "Cannot $1: HTTP $status. $why"
}

send GET "replicats/$name"
[[ $status != 200 ]] || fail "Replicat $name already exists. Nothing was changed."
[[ $status == 404 ]] || require "look for Replicat $name"

properties=$(lines "${files[1]}" | jq '{lines: .}')
send POST "config/files/$name.properties" "$properties"
[[ $status != 409 ]] ||
  fail "$name.properties already exists in the deployment. Delete it there, or choose another Replicat name."
require "save $name.properties"

send POST "replicats/$name" "$(lines "${files[0]}" |
  jq --slurpfile body "$bodies/replicat.json" --arg trail "$trail" --arg sequence "$sequence" \
    '$body[0] * {config: ., source: {name: $trail}, begin: {sequence: ($sequence | tonumber)}}')"
# Without the Replicat, the file would only stand in the way of the next attempt.
[[ $status == 2* ]] || (send DELETE "config/files/$name.properties") || true
require "create Replicat $name"
echo "Created Replicat $name on trail $trail."

if [[ $start ]]; then
  send PATCH "replicats/$name" "$(<"$bodies/start.json")"
  require "start Replicat $name"
  send GET "replicats/$name/info/status"
  require "read the status of Replicat $name"
  state=$(jq -r '.response.status // .status' <<<"$answer")
  [[ $state == running || $state == starting ]] || fail "Replicat $name is $state. Its report says why."
  echo "Replicat $name is $state."
fi

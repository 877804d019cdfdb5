#!/usr/bin/env bash
# Writes the job's summary, the annotations and the HTML page for the logs in INPUT_LOG.
set -euo pipefail

# Whether a path or a glob names any file. The bash of macOS has no globstar, so find looks below a `**`.
exists() {
  local path=$1 folder
  [[ $path = /* || $path = [A-Za-z]:* ]] || path=./$path
  if [[ $path = *'**'* ]]; then
    folder=${path%%[*?[]*}
    [ -n "$(find "${folder%/*}/" -type f -path "${path//'**/'/*}" -print -quit 2>/dev/null)" ]
  else
    { [ -e "$path" ] && [ -n "$(find -L "$path" ! -type d -print -quit)" ]; } ||
      { [ ! -e "$path" ] && compgen -G "$path" >/dev/null; }
  fi
}

shopt -s dotglob
logs=() absent=()
while IFS= read -r log; do
  [ -n "$log" ] || continue
  if exists "$log"; then logs+=("$log"); else absent+=("$log"); fi
done <<<"$INPUT_LOG"
# A job that fails early has written only some of its logs. If it wrote none, the command says what is missing.
if [ ${#logs[@]} = 0 ] && [ ${#absent[@]} != 0 ]; then
  logs=("${absent[@]}") absent=()
fi
if [ ${#logs[@]} = 0 ]; then
  echo "::error::Name a log in the action's log input."
  exit 1
fi
# The runner masks its secrets in plain text only, and the page and the link are compressed.
may_pack=false
if [[ $INPUT_SECRETS =~ [[:alnum:]] || $INPUT_ALLOW_UNMASKED = true ]]; then
  may_pack=true
fi
common=(--merge --mask-env INPUT_SECRETS)
options=("${common[@]}")
if $may_pack && [ -n "$INPUT_BASE" ]; then
  options+=(--base "$INPUT_BASE")
fi
[ -z "$INPUT_FAIL_ON" ] || options+=(--fail-on "$INPUT_FAIL_ON")
folder=$(mktemp -d "$RUNNER_TEMP/logpleat.XXXXXX")

# Messages can quote the log or its name, so the runner must take no commands while they are printed.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
[ ${#absent[@]} = 0 ] || printf 'Left out, because it names no file: %s\n' "${absent[@]}"
status=0
{ logpleat summary "${options[@]}" -- "${logs[@]}" >>"$GITHUB_STEP_SUMMARY"; } 2>&1 || status=$?
if [ $status = 0 ] || [ $status = 3 ]; then
  { logpleat annotations "${common[@]}" --root "$GITHUB_WORKSPACE" -- "${logs[@]}" >"$folder/annotations"; } 2>&1 || status=$?
  # A page holds only so much, so a larger log gives its folded view.
  page() { logpleat html "${common[@]}" "$@" -- "${logs[@]}" >"$folder/log.html"; }
  if $may_pack && { page 2>&1 || page --folded 2>&1; }; then
    printf 'page=%s\nsuffix=%s\n' "$folder/log.html" "${folder##*.}" >>"$GITHUB_OUTPUT"
  fi
fi
echo "::$token::"

case $status in
  0 | 3)
    cat "$folder/annotations"
    [ ${#absent[@]} = 0 ] || echo "::notice title=logpleat::Some of the named logs do not exist. The step's output lists them."
    $may_pack || echo "::notice title=logpleat::No page or link was made. To get them, give the action the job's secrets to mask, in its secrets input."
    ;;
  *) echo "::error::logpleat could not read the log. The line above says why." ;;
esac
exit $status

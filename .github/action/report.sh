#!/usr/bin/env bash
# Writes the job's summary, the annotations and the HTML page for the logs in INPUT_LOG.
set -euo pipefail

logs=()
while IFS= read -r log; do
  [ -z "$log" ] || logs+=("$log")
done <<<"$INPUT_LOG"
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
status=0
{ logpleat summary "${options[@]}" -- "${logs[@]}" >>"$GITHUB_STEP_SUMMARY"; } 2>&1 || status=$?
if [ $status = 0 ] || [ $status = 3 ]; then
  { logpleat annotations "${common[@]}" --root "$GITHUB_WORKSPACE" -- "${logs[@]}" >"$folder/annotations"; } 2>&1 || status=$?
  # A page holds only so much, so a larger log gives its folded view.
  page() { logpleat html "${common[@]}" "$@" -- "${logs[@]}" >"$folder/log.html"; }
  if $may_pack && { page 2>&1 || page --folded 2>&1; }; then
    echo "page=$folder/log.html" >>"$GITHUB_OUTPUT"
  fi
fi
echo "::$token::"

case $status in
  0 | 3)
    cat "$folder/annotations"
    $may_pack || echo "::notice title=logpleat::No page or link was made. To get them, give the action the job's secrets to mask, in its secrets input."
    ;;
  *) echo "::error::logpleat could not read the log. The line above says why." ;;
esac
exit $status

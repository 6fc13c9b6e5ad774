#!/usr/bin/env bash
# Fetches the base, runs `goalify verify --base`, and writes the job's summary.
set -euo pipefail

refuse() {
  echo "::error title=goalify::$1"
  exit 2
}

[ -n "$INPUT_BASE" ] || refuse "This event has no base. Name a branch in the input 'base'."
base=
for name in "origin/$INPUT_BASE" "$INPUT_BASE"; do
  base=${base:-$(git rev-parse --verify --quiet --end-of-options "$name^{commit}" || true)}
done
# A checkout is shallow by default. No more history is fetched than it takes to reach the merge base.
for depth in 2 100 2147483647; do
  [ -n "$base" ] && git merge-base "$base" HEAD >/dev/null && break
  deepen=()
  [ "$(git rev-parse --is-shallow-repository)" = false ] || deepen=("--depth=$depth")
  git fetch --quiet --no-tags ${deepen[@]+"${deepen[@]}"} --end-of-options origin "${INPUT_BASE#origin/}" "$(git rev-parse HEAD)" ||
    refuse "The base cannot be fetched. Check its name, or check out with 'fetch-depth: 0'."
  base=$(git rev-parse FETCH_HEAD)
done

arguments=(--base "$base" --markdown --annotate)
accept=${INPUT_ACCEPT//[[:space:]]/}
[ -z "$accept" ] || arguments+=("--accept=$accept")
while IFS= read -r check; do
  [ -z "${check//[[:space:]]/}" ] || arguments+=("--check=$check")
done <<<"$INPUT_CHECK"
[ -z "$INPUT_BRIEF" ] || arguments+=(-- "$INPUT_BRIEF")

code=0
goalify verify "${arguments[@]}" >>"$GITHUB_STEP_SUMMARY" || code=$?

case $code in
0) verdict=met ;;
4) verdict=review ;;
*) verdict=not_met ;;
esac
echo "verdict=$verdict" >>"$GITHUB_OUTPUT"
if [ $code = 4 ] && [ "$IS_SIGNED_OFF" = true ]; then
  printf '\nA maintainer has signed off these doubts.\n' >>"$GITHUB_STEP_SUMMARY"
  exit 0
elif [ $code = 4 ]; then
  printf '\nIf the change is right, a maintainer can sign off this commit by adding the label %s, again if it is there.\n' \
    "\`$INPUT_LABEL\`" >>"$GITHUB_STEP_SUMMARY"
fi
exit $code

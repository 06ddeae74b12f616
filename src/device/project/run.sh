#!/bin/sh
# Builds the kernels, runs the cases on the NPU, and leaves what came out in results/.
#
#   sh run.sh [CASE...]    all cases, or those named (see cases.txt)
#
# DEVICE picks the NPU (0), TIMEOUT is the seconds that one run may take (60), and RUNS is how often a case runs in
# all if its first run fails or differs in any byte (3).
# The exit status is 0 once every case has a record. `ascsim regress CASES --actual results` gives the verdict.

set -u
cd "$(dirname "$0")" || exit 2
: "${DEVICE:=0}" "${TIMEOUT:=60}" "${RUNS:=3}"

refuse() {
  printf 'run.sh: %s\n' "$1" >&2
  exit 2
}

for number in "$DEVICE" "$TIMEOUT" "$RUNS"; do
  case $number in *[!0-9]*) refuse "DEVICE, TIMEOUT and RUNS take whole numbers, not '$number'" ;; esac
done
for name in "$@"; do
  [ -f "cases/$name/launch.txt" ] || refuse "there is no case '$name'; cases.txt lists them"
done

# The first "version=" line of the files, in either case.
version_in() {
  cat "$@" 2>/dev/null | sed -n 's/^[Vv]ersion=//p' | head -n 1
}

is_among() {
  wanted=$1
  shift
  for given in "$@"; do [ "$given" = "$wanted" ] && return 0; done
  return 1
}

# run_once KERNEL CASE FOLDER sets $outcome. It waits in the background, so that a signal ends the script at once.
run_once() {
  mkdir -p "$3"
  timeout -k 5 "$TIMEOUT" "build/$1" "cases/$2" "$3" "$DEVICE" >"$3/log.txt" 2>&1 </dev/null &
  running=$!
  wait "$running" 2>/dev/null
  status=$?
  running=
  case $status in
    0) outcome=finished ;;
    124) outcome="hung: no end within $TIMEOUT s" ;;
    137) outcome="was killed: it hung and ignored the request to stop, or the host ran out of memory" ;;
    *) outcome="failed with exit status $status" ;;
  esac
}

is_as_expected() {
  [ "$outcome" = finished ] || return 1
  for expected in "cases/$1/expected/"*.bin; do
    [ ! -e "$expected" ] || cmp -s "$expected" "results/$1/${expected##*/}" || return 1
  done
}

# run_case KERNEL CASE prints the case's record, and sets $summary.
run_case() {
  sed -n 's/^fingerprint /fingerprint=/p' "cases/$2/launch.txt"
  printf 'toolkit=%s\ndriver=%s\n' "$toolkit" "$driver"
  if [ "$all_built" = no ] && ! cmake --build build --target "$1" >"results/$2/log.txt" 2>&1 </dev/null; then
    summary="did not build"
    echo "run=$summary"
    return
  fi
  run_once "$1" "$2" "results/$2"
  cat "results/$2/chip.txt" 2>/dev/null
  echo "run=$outcome"
  summary="same bytes as expected"
  is_as_expected "$2" && return
  summary=$outcome
  [ "$outcome" = finished ] && summary="other bytes than expected"
  run=2
  while [ "$run" -le "$RUNS" ]; do
    run_once "$1" "$2" "results/$2/run$run"
    echo "run=$outcome"
    run=$((run + 1))
  done
}

# forget CASE removes what earlier runs of the case wrote, and nothing else.
forget() {
  for folder in "results/$1" "results/$1"/run[0-9]*; do
    rm -f "$folder/run.txt" "$folder/run.part" "$folder/chip.txt" "$folder/log.txt"
    for expected in "cases/$1/expected/"*.bin; do rm -f "$folder/${expected##*/}"; done
    rmdir "$folder" 2>/dev/null
  done
}

running=
trap '[ -z "$running" ] || kill "$running"; exit 130' INT TERM

# No earlier result may outlive a run that fails to replace it.
while read -r kernel name; do
  if [ $# = 0 ] || is_among "$name" "$@"; then forget "$name"; fi
done <cases.txt

cmake -S . -B build || refuse "CMake cannot set the project up; has the toolkit's set_env.sh been sourced?"
all_built=yes
cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" || all_built=no

toolkit=$(version_in "${ASCEND_HOME_PATH:-/usr/local/Ascend/cann}"/*-linux/ascend_toolkit_install.info)
driver=$(version_in /usr/local/Ascend/driver/version.info)

while read -r kernel name; do
  if [ $# != 0 ] && ! is_among "$name" "$@"; then continue; fi
  mkdir -p "results/$name"
  run_case "$kernel" "$name" >"results/$name/run.part"
  mv "results/$name/run.part" "results/$name/run.txt"
  printf '%s: %s\n' "$name" "$summary"
done <cases.txt

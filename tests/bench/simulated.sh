# shellcheck shell=bash
# Tests of bench/run --simulate, on the runner for Bobbin in $BUILD.

run=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../bench/run")

simulate() {
    "$run" "$BUILD" --contenders bobbin --simulate "$@"
}

# Each row checks that every piece ran once.
test_every_row_runs_and_repeats_exactly() {
    simulate 1,3 >first
    PADDING=moves-the-stack simulate 1,3 | cmp - first
    expect_equal "$(grep -cE '^\| [^ ]+ +\| [13] +\| [0-9.,]+(%| µs) +\|$' first)" 26
}

# Long pieces leave a pool nothing to lose, so the figure must come close to 100 and not pass it.
test_a_share_is_of_all_the_cores() {
    simulate 8 --rows loop --grain 100000 | grep -E '\| (99\.[0-9]|100|100\.0)% '
}

test_refuses_too_many_cores() {
    if simulate 4,257 2>message; then fail "it succeeded"; fi
    grep -q 'at most 256 cores' message
}

# shellcheck shell=bash
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

test_help_has_an_example() {
    expect_text 'bobbin demo grow' --help
    expect_text 'bobbin demo grow' demo --help
    expect_text 'bobbin sim --core 2' help sim
}

test_bad_values() {
    expect_refusal 'core must not be above max (core 4, max 2' sim --core 4 --max 2 --burst 1
    expect_refusal 'core-timeout needs a keep-alive above 0' sim --core-timeout --keep-alive 0
    expect_refusal 'write a fraction with a point' sim --rate 1,5
    expect_refusal 'burst must be at most' sim --burst 1000000000000000000
    expect_refusal 'core must be at most' sim --core 18446744073709551617
    expect_refusal "core must be a number, not 'two'" sim --core two
    expect_refusal 'queue must be a whole number' sim --queue 1.5
    expect_refusal 'rate must be a number' sim --rate NaN
    expect_refusal 'service must be a time' sim --rate 1 --service 10parsecs
    expect_refusal 'discard-oldest' sim --policy $'drop\nit'
    expect_refusal 'rate cannot go with burst' sim --rate 1 --burst 1
    expect_refusal 'no tasks' sim
}

test_an_option_is_not_silently_overruled() {
    expect_refusal 'duration cannot go with service' sim --rate 9 --service 10ms --duration 60s
    expect_refusal 'needs --distribution lognormal' sim --rate 9 --service 10ms --variation 2
    expect_refusal 'need --every' sim --burst 5 --tasks 100
    expect_json '.submitted == 6' sim --burst 5 --tasks 6 --every 1 --variation 2 \
        --distribution lognormal
}

test_a_rate_can_replace_a_demos_burst() {
    expect_json '.submitted == 5' demo grow --burst 0 --rate 10 --tasks 5
}

test_bad_usage() {
    expect_refusal "not 'simulate'" simulate
    expect_refusal "'--cores': unknown option" sim --cores 2
    expect_refusal "'--core': missing argument" sim --core
    expect_refusal "'7': unexpected argument" sim 7
    expect_refusal 'light-load' demo nonesuch
    expect_refusal 'TIME:ACTION' sim --burst 1 --at shutdown
    expect_refusal 'order cannot change' sim --burst 1 --at 9:order=lifo
}

test_runs_that_outgrow_the_simulator() {
    expect_refusal 'a million threads' sim --preset cached --burst 1000000000 --json
    expect_refusal '146 years' sim --preset single --burst 10000 --duration 1000000 --json
    expect_refusal '146 years' sim --rate 0.000001 --json
}

# on_terminal VARIABLE=VALUE...: counts the lines of a demo that have an escape in them.
on_terminal() {
    env -u NO_COLOR TERM=xterm "$@" script -qec "'$BOBBIN' demo grow" /dev/null </dev/null >output
    grep -c $'\033' output || true
}

test_colour_is_for_terminals_that_want_it() {
    (($(on_terminal) > 0)) || fail "a terminal gets no colour"
    expect_equal "$(on_terminal NO_COLOR=1)" 0
    expect_equal "$(TERM=xterm "$BOBBIN" demo grow | grep -c $'\033' || true)" 0
}

test_a_full_disk_is_reported() {
    ! "$BOBBIN" demo grow --json >/dev/full 2>errors || fail "it reports success"
    grep -q 'cannot write' errors
}

test_options_may_follow_the_operand_in_any_environment() {
    printf '1,100\n2,188\n4,327\n8,471\n' >runs.csv
    POSIXLY_CORRECT=1 "$BOBBIN" fit runs.csv --json | jq -e '.points == 4'
    POSIX_ME_HARDER=1 "$BOBBIN" demo grow --json | jq -e '.submitted == 7'
}

test_an_error_cannot_command_the_terminal() {
    local text=$'é\e\xC2\x9B\x9B\xF4\x90\x80\x80\x7F.' shown="'é????????.'"
    expect_refusal "$shown" "$text"
    expect_refusal "$shown" demo "$text"
    expect_refusal "$shown" sim --at "1:$text"
    expect_refusal "$shown" size --rate "$text"
    expect_refusal "$shown" fit "$text"
    expect_refusal "$shown" tune "$text"
    printf 'threads,%s\n1,100\n2,188\n4,327\n8,471\n' "$text" >runs.csv
    expect_text "$shown" fit runs.csv
}

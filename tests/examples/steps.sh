# shellcheck shell=bash
# Tests of the program $STEPS.

# expect_refusal PLAN MESSAGE
expect_refusal() {
    local status=0
    "$STEPS" <<<"first: touch ran"$'\n'"$1" 2>message || status=$?
    expect_equal "$status $(<message)" "2 steps: $2"
    [[ ! -e ran ]] || fail "a step ran"
}

test_runs_each_step_after_those_that_it_needs() {
    printf 'a: echo 1 >a\r\n\nb a: cat a a >b\nc a: cat a >c\nd b c: cat b c >d' | "$STEPS"
    expect_equal "$(<d)" $'1\n1\n1'
}

test_a_failure_skips_only_what_depends_on_it() {
    if "$STEPS" <<<$'a: false\nb a: touch b\nc b: touch c\nd: touch d' 2>messages; then
        fail "it succeeded"
    fi
    expect_equal "$(<messages)" $'steps: a failed\nsteps: b was skipped\nsteps: c was skipped'
    [[ ! -e b && ! -e c && -e d ]] || fail "the wrong steps ran"
}

test_runs_nothing_of_a_bad_plan() {
    expect_refusal 'a b: true' 'a needs b, which is no earlier step'
    expect_refusal 'first: true' 'two steps are named first'
    expect_refusal ' : true' "no \`NAME:\` in:  : true"
}

# shellcheck shell=bash
# BOBBIN_TRACE. PROGRAM is traced_program.c.

# ThreadSanitizer would otherwise sleep before each exit, and object to threads that are left.
export TSAN_OPTIONS="${TSAN_OPTIONS:-} atexit_sleep_ms=0 report_thread_leaks=0"

# expect_tasks FILE COUNT: the file is one JSON value, with that many runs.
expect_tasks() {
    expect_equal "$(jq '[.traceEvents[] | select(.cat == "task")] | length' "$1")" "$2"
}

test_the_trace_is_written_however_the_program_ends() {
    local ending
    for ending in destroy detach exit exit-in-task exit-while-tidying fork; do
        BOBBIN_TRACE=$ending.json "$PROGRAM" "$ending" 1 5000
        expect_tasks "$ending.json" 5000
    done
}

test_an_exit_in_the_middle_of_a_call_does_not_hang() {
    TSAN_OPTIONS+=" report_signal_unsafe=0"
    BOBBIN_TRACE=run.json "$PROGRAM" exit-while-visiting 1 5
    BOBBIN_TRACE=run.json "$PROGRAM" exit-while-writing 1 0
}

test_later_pools_get_numbered_files() {
    mkdir a.b
    BOBBIN_TRACE=a.b/run.json "$PROGRAM" exit 3 2
    BOBBIN_TRACE=a.b/bare "$PROGRAM" destroy 2 2
    expect_equal "$(cd a.b && echo *)" "bare bare.2 run.2.json run.3.json run.json"
    local file
    for file in a.b/*; do
        expect_tasks "$file" 2
    done
}

test_a_child_leaves_its_parents_trace_alone() {
    BOBBIN_TRACE=run.json "$PROGRAM" child 1 50
    expect_equal "$(echo *)" "run.2.json run.json"
    expect_tasks run.json 50
    expect_tasks run.2.json 1
}

test_a_later_run_replaces_the_trace() {
    BOBBIN_TRACE=run.json "$PROGRAM" destroy 1 50
    BOBBIN_TRACE=run.json "$PROGRAM" destroy 1 2
    expect_equal "$(echo *)" run.json
    expect_tasks run.json 2
}

test_a_trace_can_go_to_a_pipe() {
    mkfifo pipe
    BOBBIN_TRACE=pipe "$PROGRAM" destroy 1 50 &
    expect_tasks pipe 50
    wait $!
}

test_any_number_of_pools_are_traced() {
    BOBBIN_TRACE=run.json "$PROGRAM" exit 70 1
    expect_equal "$(find . -type f | wc -l)" 70
    expect_tasks run.70.json 1
}

test_no_process_replaces_a_trace_of_the_same_run() {
    [[ $PLATFORM == linux ]] || skip "only Linux shows a process its ancestors"
    # shellcheck disable=SC2016 # for the inner shell
    BOBBIN_TRACE=run.json bash -c '"$0" destroy 1 3; "$0" destroy 2 4; true' "$PROGRAM"
    expect_equal "$(echo *)" "run.2.json run.3.json run.json"
    expect_tasks run.json 3
    expect_tasks run.3.json 4
}

test_an_empty_or_bad_path_does_no_harm() {
    local output
    output=$(BOBBIN_TRACE='' "$PROGRAM" exit 2 1 2>&1)
    output+=$(BOBBIN_TRACE=missing/run.json "$PROGRAM" exit 2 1 2>&1)
    output+=$(BOBBIN_TRACE=/dev/full "$PROGRAM" exit 1 1 2>&1)
    expect_equal "$output$(ls -A)" ""
}

skip() {
    echo "skipped: $*" >&2
    exit 77
}

# The copy belongs to nobody, in a folder that other users cannot reach.
test_setuid_programs_ignore_it() {
    mkdir -m 777 open
    cd open || return
    cp "$PROGRAM" program
    chown 65534 program || skip "only root can give a file away"
    export BOBBIN_WATCH=1
    BOBBIN_TRACE=plain.json ./program destroy 1 1
    [[ $PLATFORM != linux ]] || rmdir watchable
    expect_tasks plain.json 1

    chmod u+s program
    BOBBIN_TRACE=setuid.json ./program destroy 1 1
    [[ -d privileged ]] || skip "the setuid bit has no effect here"
    [[ ! -e setuid.json ]] || fail "a setuid program wrote a trace"
    [[ ! -e watchable ]] || fail "a setuid program could be watched"
}

# shellcheck shell=bash
# bobbin top and bobbin record. PROGRAM is watched_program.c.
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# ThreadSanitizer would otherwise object to threads that are left, and to new ones after a fork.
export TSAN_OPTIONS="${TSAN_OPTIONS:-} atexit_sleep_ms=0 report_thread_leaks=0 die_after_fork=0"

# Sets `pid`. The program ends with the test, which holds its input.
start_program() {
    mkfifo input said
    "$PROGRAM" <input >said &
    exec 3>input 4<said
    rm input said
    read -r pid <&4
}

# order LETTER: sets `reply`.
order() {
    echo "$1" >&3
    read -r reply <&4
}

await() {
    until "$@" >/dev/null 2>&1; do sleep 0.05; done
}

is_finished() {
    jq -en 'input.traceEvents' "$1"
}

test_a_process_is_watchable_only_if_asked() {
    BOBBIN_WATCH=0 start_program
    expect_refusal 'BOBBIN_WATCH=1' top "$pid"
    expect_refusal 'BOBBIN_WATCH=1' record "$pid"
    expect_refusal 'the PID must be a number' top server
}

test_top_shows_each_pool_and_name_and_what_is_stuck() {
    BOBBIN_WATCH=1 start_program
    # Names are kept only while someone looks.
    "$BOBBIN" top "$pid" >/dev/null
    order s
    "$BOBBIN" top "$pid" >/dev/null
    expect_json '[.pools[] | [.name, .threads]] == [["web", 1], ["disk\u001b[2J", 1]]
        and (.pools[0] | .tasks_per_s > 0 and .p99_wait_s >= 0 and .stuck == []
            and .tasks_per_s == .tasks[0].tasks_per_s and (.tasks | length) == 1)
        and (.pools[1] | .active == 1 and .queued == 2 and .p99_wait_s == null
            and .stuck[0].name == "hang" and .stuck[0].running_s >= 1)' top "$pid"
    expect_text 'disk?[2J: 1 thread, 1 active, 2 queued' top "$pid"
}

test_a_task_that_was_stuck_before_anyone_looked_is_shown() {
    BOBBIN_WATCH=1 start_program
    order s
    "$BOBBIN" top "$pid" >/dev/null
    expect_json '.pools[1].stuck | length == 1 and .[0].running_s >= 1' top "$pid"
}

test_top_fills_a_terminal_until_it_is_quit() {
    BOBBIN_WATCH=1 start_program
    { await grep -q 'q quits' screen && echo q; } |
        TERM=xterm script -qefc "stty rows 24 cols 80; '$BOBBIN' top $pid" screen >/dev/null
    grep -qF 'disk?[2J: 0 threads' screen || fail "no pool in: $(cat -v screen)"
}

test_a_forked_child_is_watched_apart_from_its_parent() {
    BOBBIN_WATCH=1 start_program
    order f
    expect_json '[.pools[].name] == ["child"]' top "$reply"
    expect_json "[.processes[].pid] | contains([$pid, $reply])" top
    kill -KILL "$pid"
    wait "$pid" || true
    if grep "@bobbin-watch-$pid-" /proc/net/unix; then fail "the socket outlasts its process"; fi
}

test_record_takes_a_trace_of_each_pool() {
    BOBBIN_WATCH=1 start_program
    head -c 3000000 /dev/zero >run.json
    expect_json '[.traces[].path] == ["run.json", "run.2.json"]' \
        record "$pid" --for 1s -o run.json
    expect_json '.recorded.pool == "web" and .recorded.ran > 0' tune run.json
    is_finished run.2.json >/dev/null
    expect_text "Recorded 'web' to trace.json" record "$pid" --for 1ms
}

test_record_names_what_is_in_its_way() {
    BOBBIN_WATCH=1 BOBBIN_TRACE=own.json start_program
    expect_refusal 'being traced already' record "$pid" -o run.json
    [[ ! -e run.json ]] || fail "it left a file"
    expect_refusal 'a trace is being recorded to it' record "$pid" -o own.json
    expect_refusal 'No such file' record "$pid" -o missing/run.json
    expect_refusal 'not a regular file' record "$pid" -o /dev/null
}

start_recording() {
    BOBBIN_WATCH=1 start_program
    "$BOBBIN" record "$pid" --for 1000s -o run.json >output 3>&- &
    recorder=$!
    await "$BOBBIN" tune run.json
}

test_an_interrupted_record_finishes_early() {
    start_recording
    kill -TERM $recorder
    wait $recorder
    is_finished run.json >/dev/null
}

test_a_recording_ends_soon_after_its_client_dies() {
    start_recording
    kill -KILL $recorder
    await is_finished run.json
    kill -0 "$pid"
}

test_a_recording_is_finished_when_its_process_exits() {
    start_recording
    exec 3>&-
    wait "$pid"
    wait $recorder
    is_finished run.json >/dev/null
}

test_a_recording_outlasts_a_process_that_is_killed() {
    start_recording
    kill -KILL "$pid"
    wait $recorder
    expect_json '.recorded.ran > 0' tune run.json
}

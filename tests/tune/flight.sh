# shellcheck shell=bash
# Traces of real programs, however they end. REAL_LOAD is real_load.c.
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/common.sh"

# start_server KIND TRACE CONDITION: returns once the trace, still running, meets the condition.
start_server() {
    rm -f input
    mkfifo input
    "$REAL_LOAD" "$1" <input &
    server=$!
    exec 3>input
    until "$BOBBIN" tune "$2" --json 2>/dev/null | jq -en "input | $3" >/dev/null 2>&1; do
        sleep 0.05
    done
}

served='.recorded.ran == 50 and any(.notes[]; test("1 task cancelled"))'

test_a_killed_process_leaves_its_trace() {
    local signal
    ulimit -c 0
    for signal in TERM KILL ABRT; do
        BOBBIN_TRACE=$signal.json start_server server $signal.json "$served"
        kill -$signal $server
        wait $server && fail "SIG$signal did not end it"
        expect_json "$served"' and (.notes[0] | test("unfinished"))
            and ([.recorded.tasks[] | [.name, .ran]] | sort) == [["early", 40], ["late \"one\"", 10]]' \
            tune $signal.json
    done
    "$BOBBIN" view KILL.json -o page.html >/dev/null
    grep -qF '"early"' page.html || fail "the page lacks the tasks"
}

test_an_unfinished_trace_reads_as_the_finished_one_does() {
    BOBBIN_TRACE=run.json start_server server run.json "$served"
    cp run.json unfinished.json
    echo >&3
    wait $server
    local figures='del(.notes, .recorded.duration_s)'
    expect_equal "$("$BOBBIN" tune unfinished.json --json | jq "$figures")" \
        "$("$BOBBIN" tune run.json --json | jq "$figures")"
    expect_equal "$(jq '[.traceEvents[] | select(.cat == "task")] | length' run.json)" 50
}

test_a_long_run_keeps_its_latest_events_in_bounded_room() {
    local latest='any(.recorded.tasks[]; .name != "early" and .ran == 10)
        and .recorded.lost_events >= 9900'
    start_server long long.json "$latest"
    kill -KILL $server
    wait $server || true
    expect_json "$latest"' and .recorded.ran <= 100
        and any(.notes[]; test("lost its first"))' tune long.json
    expect_equal "$(wc -c <long.json)" $((4096 + 1048576 + 100 * 64))
}

test_a_trace_that_was_cut_short_as_it_finished_keeps_its_latest_events() {
    BOBBIN_TRACE=run.json "$REAL_LOAD" server </dev/null
    head -c $(($(wc -c <run.json) / 2)) run.json >cut.json
    expect_json '.recorded.ran < 50 and any(.recorded.tasks[]; .name != "early" and .ran == 10)
        and (.notes[0] | test("cut short"))' tune cut.json
    head -c 400 run.json >cut.json
    expect_refusal 'cut short' tune cut.json
}

test_damage_to_an_unfinished_trace_is_named() {
    BOBBIN_TRACE=run.json start_server server run.json "$served"
    kill -KILL $server
    wait $server || true
    expect_refusal 'not a pipe' tune <(cat run.json)
    head -c -1 run.json >short.json
    expect_refusal 'cut short' tune short.json
    printf 'x%.0s' {1..64} | dd of=run.json bs=64 seek=$(((4096 + 1048576) / 64 + 2)) \
        conv=notrunc status=none
    expect_refusal 'event 3 makes no sense' tune run.json
}

test_loops_alone_get_a_thread_for_each_cpu() {
    BOBBIN_TRACE=run.json "$REAL_LOAD" loops
    expect_json '.threads == 8 and .withheld == false and (.advice | test("one for each CPU"))' \
        tune run.json --cpus 8
    expect_text '20 loops ran' tune run.json
    "$BOBBIN" view run.json -o page.html >/dev/null
    expect_equal "$(sed -n 's/.*id="trace">\(.*\)<\/script>/\1/p' page.html | jq '.runs | length')" \
        $((20 * 5))
}

test_forks_that_nobody_stole_get_a_thread_for_each_cpu() {
    BOBBIN_TRACE=run.json "$REAL_LOAD" forks
    expect_equal "$(jq '[.traceEvents[] | select(.args.forked)] | length' run.json)" 20
    # However busy the machine was, each task found the thread free.
    jq '.traceEvents[].args.wait = 0' run.json >prompt.json
    expect_json '.threads == 8 and (.advice | test("one for each CPU"))' tune prompt.json --cpus 8
}

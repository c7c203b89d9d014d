# shellcheck shell=bash
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/common.sh"

fixture=$(dirname "${BASH_SOURCE[0]}")/version1.json

# trace_of RUNS: for one worker, from jq that yields [name, ts, dur, tdur, wait].
trace_of() {
    jq ".otherData.queue_capacity = -1 | .traceEvents = [$1 | {ph: \"X\", cat: \"task\", tid: 1,
        name: .[0], ts: .[1], dur: .[2], tdur: .[3], args: {wait: .[4], sleeps: 1}}]" \
        "$fixture" >trace.json
}

# trace_queries TDUR: every 100 ms a query of 50 ms starts, and 10 ms later two renders arrive.
trace_queries() {
    trace_of "range(0; 1e6; 1e5) | [\"query\", ., 50000, $1, 0],
        [\"render\", . + 50000, 1000, 1000, 40000], [\"render\", . + 51000, 1000, 1000, 41000]"
}

test_figures_are_given_by_name() {
    trace_queries 500
    expect_json '.recorded.tasks == [
        {name: "render", ran: 20, mean_wait_s: 0.0405, mean_duration_s: 0.001, blocked_share: 0},
        {name: "query", ran: 10, mean_wait_s: 0, mean_duration_s: 0.05, blocked_share: 0.99}]' \
        tune trace.json
    expect_text "10         0s         50ms      99%  'query'" tune trace.json
}

test_it_says_who_waits_behind_whom() {
    trace_queries 500
    expect_text "'render' tasks take 1ms, but wait 40.5ms behind 'query' tasks" tune trace.json
    expect_json '.diagnosis | test("mostly block.*as blocking.*more threads")' tune trace.json
    trace_queries 50000
    expect_json '.diagnosis | test("put .query. in a group with a limit")' tune trace.json
}

test_a_slow_name_that_ran_at_another_time_is_not_blamed() {
    trace_of '["query", 0, 500000, 10, 0], (range(100) | ["render", 1e6 + 1000 * ., 1000, 10, 1000 * .])'
    expect_json '(.recorded.tasks | length) == 2 and .diagnosis == null' tune trace.json
}

test_names_past_the_cap_are_counted_together() {
    trace_of 'range(1; 101) | ["job \(.)", 1000 * ., ., ., 0]'
    expect_json '.recorded.tasks | length == 21 and .[0].name == "job 100" and .[19].name == "job 81"
        and .[20].name == null and .[20].ran == 80' tune trace.json
    expect_text 'all others' tune trace.json
}

test_a_name_stays_text() {
    trace_of '["a\u001b[2J\u009b\n", 0, 9, 9, 0], ["b", 10, 9, 9, 0]'
    expect_text "'a?[2J??'" tune trace.json
}

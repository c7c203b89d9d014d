# shellcheck shell=bash
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/common.sh"

here=$(dirname "${BASH_SOURCE[0]}")

# trace_rounds THREADS DUR SLEEPY: see rounds.jq.
trace_rounds() {
    jq --argjson tasks 640 --argjson threads "$1" --argjson dur "$2" --argjson sleepy "$3" \
        -f "$here/rounds.jq" "$here/version1.json" >trace.json
}

# expect_prediction SHARE ORDER: the advice for small.json holds that closely on the real library.
expect_prediction() {
    "$BOBBIN" tune small.json --json >advice.json
    "$VIRTUAL_LOAD" "$(jq .threads advice.json)" unbounded "$2" advised.json
    expect_json "$(<advice.json) as \$advice | .recorded | .ran == 1000 and .p99_wait_s > 0
        and (.mean_wait_s / \$advice.mean_wait_s - 1 | fabs) <= $1
        and (.p99_wait_s / \$advice.p99_wait_s - 1 | fabs) <= $1" tune advised.json
}

test_the_library_does_as_predicted() {
    local order
    for order in fifo lifo priority; do
        "$VIRTUAL_LOAD" 6 unbounded "$order" small.json
        expect_json '.threads > 8 and .recorded.p99_wait_s > 10 * .p99_wait_s
            and .replayed.p99_wait_s == .recorded.p99_wait_s' tune small.json
        expect_prediction 1e-9 "$order"
    done
}

test_refused_submits_count_as_load() {
    "$VIRTUAL_LOAD" 4 4 fifo refusing.json
    "$VIRTUAL_LOAD" 4 unbounded fifo whole.json
    expect_json ".recorded.refused > 400 and .replayed.tasks == 1000
        and (.threads - $("$BOBBIN" tune whole.json --json | jq .threads) | fabs) <= 1
        and (.code | capture(\"capacity = (?<n>[0-9]+)\").n | tonumber) >= .longest_queue" \
        tune refusing.json
}

test_a_target_gets_the_fewest_threads() {
    "$VIRTUAL_LOAD" 6 unbounded fifo trace.json
    # shellcheck disable=SC2016 # jq's variable
    expect_json '.threads as $advised | .meets_target and .trade_off[0].threads < $advised
        and all(.trade_off[]; (.p99_wait_s <= 0.005) == (.threads >= $advised))' \
        tune trace.json --p99 5ms
}

test_threads_that_time_out_count_as_idle() {
    "$VIRTUAL_LOAD" 6 unbounded fifo trace.json
    jq '.otherData += {core_timeout: true, keep_alive: 1000}' trace.json >brief.json
    expect_json ".trade_off == $("$BOBBIN" tune trace.json --json | jq .trade_off)" tune brief.json
}

# Four tasks of 10 ms arrive within 3 ms.
test_threads_that_start_late_or_never_count_as_idle() {
    expect_json '[.trade_off[3:][] | .utilization * .threads - 40 / 13 | fabs < 1e-9]
        == [true, true, true]' tune "$here/version1.json"
}

test_computing_gets_a_thread_for_each_cpu() {
    local pool
    # Too small, right, oversubscribed, and oversubscribed with brief sleeps in half of the tasks.
    for pool in '1 1000 9999' '2 1000 9999' '16 8000 9999' '16 8000 2'; do
        # shellcheck disable=SC2086 # three arguments
        trace_rounds $pool
        expect_json '.threads == 2 and .replayed.computing_share == 1' tune trace.json
        expect_json '.threads == 2 and .meets_target == false' tune trace.json --p99 1ms
        expect_json '.threads == 64' tune trace.json --cpus 64
    done
    expect_text 'A p99 wait of 1ms cannot be met' tune trace.json --p99 1ms
}

test_a_pool_that_fills_its_cpus_gets_no_more_threads() {
    trace_rounds 16 8000 1
    expect_json '.threads <= 16' tune trace.json --p99 1ms
}

# As on a busy machine: the tasks get a fifth of the CPUs, and all of them sleep for a moment.
test_waiting_for_a_cpu_is_not_blocking() {
    trace_rounds 16 40000 1
    jq '.traceEvents[].args.stalled = 38950' trace.json >stalled.json
    expect_json '.threads == 2 and any(.notes[]; test("97% of their time waiting for a CPU"))' \
        tune stalled.json --p99 1ms
}

test_a_system_that_counts_no_sleeps_keeps_its_blocking() {
    trace_rounds 2 10000 1
    jq 'del(.traceEvents[].args.sleeps)' trace.json >uncounted.json
    expect_json ".threads == $("$BOBBIN" tune trace.json --json | jq .threads)
        and any(.notes[]; test(\"cannot tell blocking\"))" tune uncounted.json
}

test_the_most_useful_pool_is_the_first_with_no_wait() {
    "$VIRTUAL_LOAD" 6 unbounded fifo trace.json
    local most
    most=$("$BOBBIN" tune trace.json --json | jq .most_useful_threads)
    "$VIRTUAL_LOAD" "$most" unbounded fifo enough.json
    "$VIRTUAL_LOAD" $((most - 1)) unbounded fifo short.json
    expect_json '.recorded.mean_wait_s == 0' tune enough.json
    expect_json '.recorded.mean_wait_s > 0' tune short.json
}

test_no_pool_above_the_limit_is_tried() {
    trace_rounds 1 1000000 1
    jq '.traceEvents = [range(20) as $thread | .traceEvents[] | .tdur = 0 | .tid += $thread]
        | .otherData += {core_threads: 20, max_threads: 20}' trace.json >burst.json
    expect_json '.trade_off[-1].threads == 10000 and (.advice | test("No larger pool"))' \
        tune burst.json --p99 1ms
}

# CPUs x (1 + wait / compute) is 20.
test_blocking_gets_threads_until_the_cpus_are_full() {
    trace_rounds 2 10000 1
    expect_json '.threads >= 18 and .threads <= 24' tune trace.json
}

test_a_full_queue_that_blocks_is_noted() {
    jq '.otherData.policy = "block"' "$here/version1.json" >trace.json
    expect_json 'any(.notes[]; test("held the submitters back"))' tune trace.json
    expect_json 'any(.notes[]; test("held the submitters back")) | not' tune "$here/version1.json"
}

# expect_withheld REASON TRACE
expect_withheld() {
    expect_json ".withheld and (.advice | test(\"^Cannot advise.*$1\"))
        and ([.code, .threads, .trade_off] | all(. == null))" tune "$2"
    expect_text 'Cannot advise' tune "$2"
    ! grep -q 'config\|Trade-off' output || fail "it prints a configuration"
}

test_waits_that_the_replay_cannot_explain_get_no_advice() {
    trace_rounds 2 1000 9999
    expect_json '.notes == [] and .withheld == false' tune trace.json
    jq '.traceEvents[] |= (.ts += 1e6 | .args.wait += 1e6)' trace.json >paused.json
    expect_withheld 'far from the recording.*a pause' paused.json
    trace_rounds 8 10000 1
    jq '.otherData += {core_threads: 2, max_threads: 2}' trace.json >resized.json
    expect_withheld 'far from the recording.*did more at once' resized.json
}

test_a_groups_limit_is_replayed() {
    "$VIRTUAL_LOAD" 32 unbounded fifo trace.json limit
    expect_json '.withheld == false and .threads == 8 and .recorded.mean_wait_s > 0.01
        and (.mean_wait_s / .recorded.mean_wait_s - 1 | fabs) < 1e-9
        and (.advice | test("only for their group.s limit"))' tune trace.json
    jq '.otherData.version = 1 | del(.traceEvents[].args.limit)' trace.json >old.json
    expect_withheld "a group's limit" old.json
}

test_a_busy_machine_does_not_excuse_other_waits() {
    trace_rounds 16 40000 1
    jq '.traceEvents[] |= (.args.stalled = 38950 | .ts += 1e7 | .args.wait += 1e7)' trace.json \
        >paused.json
    expect_withheld 'far from the recording' paused.json
}

# trace_mutex TDUR: 8 workers each hold a mutex for 1 ms a task, and compute for TDUR of that.
trace_mutex() {
    trace_rounds 8 1000 1
    jq --argjson tdur "$1" '.traceEvents |= [to_entries[] | .key as $turn | .value
        | ([$turn - 7, 0] | max * 1000) as $start
        | . + {ts: $start, dur: (($turn + 1) * 1000 - $start), tdur: $tdur} | .args.wait = $start]' \
        trace.json >mutex.json
}

test_tasks_that_share_a_mutex_get_no_advice() {
    trace_mutex 1000
    expect_withheld 'as on a mutex' mutex.json
    trace_mutex 10
    expect_withheld 'as on a mutex' mutex.json
    # They end just as evenly, but the first are no quicker than the rest.
    jq '.traceEvents[:8] |= map(.dur as $dur | .ts = $dur - 8000 | .dur = 8000)' mutex.json \
        >staggered.json
    expect_json '.threads > 8' tune staggered.json
}

test_tasks_that_run_inside_each_other_get_no_advice() {
    trace_rounds 2 1000 9999
    jq '.traceEvents[2:][].args.nested = true' trace.json >nested.json
    expect_withheld 'wait for each other' nested.json
}

test_forks_get_a_thread_for_each_cpu() {
    trace_rounds 2 1000 9999
    jq '.traceEvents = [.traceEvents[0], .traceEvents[1] + {cat: "steal"}]' trace.json >forks.json
    expect_json '.threads == 2 and (.advice | test("one for each CPU"))' tune forks.json
    expect_json '.threads == 16 and any(.trade_off[]; .threads == 16)' tune forks.json --cpus 16
}

test_retries_are_not_new_load() {
    local queue
    for queue in 0 4; do
        "$VIRTUAL_LOAD" 4 "$queue" fifo trace.json retry
        expect_json '.recorded.refused > 1000 and .recorded.retried == .recorded.refused
            and .replayed.tasks == 1000 and .threads > 4
            and (.replayed.mean_wait_s - .recorded.mean_wait_s | fabs) < 0.003' tune trace.json
    done
    expect_text 'refused submits seem to have been retried' tune trace.json
}

# trace_refusals TIMES: one worker runs a task of 10 ms every 10 ms, and submits are refused at
# those microseconds after each start.
trace_refusals() {
    trace_rounds 1 10000 1
    jq ".traceEvents |= map(.args.wait = 0 | ., {ph: \"i\", name: \"refuse\", ts: (.ts + ($1))})" \
        trace.json >refusals.json
}

test_a_submitter_that_spins_is_retrying() {
    trace_refusals 'range(9950; 10000; 10)'
    expect_json '.replayed.tasks == 641' tune refusals.json
}

test_paced_or_bursty_refusals_are_new_load() {
    local times
    for times in 'range(2000; 10000; 2000)' 'range(1; 5)' '500, 501, 502, 503'; do
        trace_refusals "$times"
        expect_json '.recorded.retried == 0 and .replayed.tasks == 3200' tune refusals.json
    done
}

test_widening_one_thread_comes_with_a_warning() {
    local warns='any(.notes[]; test("one at a time and in order"))'
    trace_rounds 1 1000 9999
    expect_json ".threads == 2 and $warns" tune trace.json
    expect_json ".threads == 1 and ($warns | not)" tune trace.json --cpus 1
    trace_rounds 2 10000 1
    expect_json ".threads > 2 and ($warns | not)" tune trace.json
}

test_the_code_compiles() {
    {
        echo '#include <bobbin/bobbin.h>'
        echo 'int main(void) {'
        "$BOBBIN" tune "$here/version1.json" | sed '1,/^In C/d'
        echo 'return status; }'
    } >pool.c
    grep -qF 'config.max_threads = 4;' pool.c
    "$CC" -std=c11 -Wall -Werror -fsyntax-only -I"$INCLUDE_DIR" pool.c
}

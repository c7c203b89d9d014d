# shellcheck shell=bash
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

one_thread=(sim --max 1 --queue 2 --duration 1 --burst 4)

test_flags_describe_a_demo() {
    "$BOBBIN" sim --core 2 --max 4 --queue 3 --keep-alive 3 --policy abort --burst 7 --duration 4 \
        --json >flags.json
    "$BOBBIN" demo grow --json | cmp - flags.json
}

test_policies() {
    expect_story '#1 T1 0-1, #2 T1 1-2, #3 T1 2-3, #4 T1 3-4' "${one_thread[@]}" --policy block
    expect_story '#1 T1 0-1, #2 T1 1-2, #3 T1 2-3, #4 discarded' "${one_thread[@]}" --policy discard
    expect_story '#1 T1 0-1, #2 discarded, #3 T1 1-2, #4 T1 2-3' "${one_thread[@]}" \
        --policy discard-oldest
}

test_orders_and_growth() {
    expect_story '#1 T1 0-1, #2 T1 2-3, #3 T1 1-2, #4 rejected' "${one_thread[@]}" --order lifo
    expect_json '.tasks[1:] | sort_by(.start) == sort_by(-.priority, .id) and . != sort_by(.start)' \
        sim --preset single --burst 40 --order priority
    expect_story '#1 T1 0-4, #2 T2 0-4, #3 T3 0-4, T1 exits 7' sim --burst 3 --growth threads-first
    expect_story '#1 T1 0-4, T1 exits 7, T2 exits 7' sim --burst 1 --core-timeout --at 4:prestart
}

test_any_order_is_played_oldest_first_and_says_so() {
    expect_story '#1 T1 0-1, #2 T1 1-2, #3 T1 2-3, #4 rejected' "${one_thread[@]}" --order any
    expect_json '.note | test("promises no order")' sim --preset stealing --burst 9
    expect_text 'config.order = BOBBIN_ANY_ORDER;' sim --preset stealing --burst 9 --code
}

test_actions_during_a_run() {
    expect_story '#1 T1 0-1, #2 discarded, #3 discarded, #4 rejected, T1 exits 1' \
        "${one_thread[@]}" --at 0.5:shutdown-now
    expect_story '#1 T1 0-1, #2 discarded, #3 T2 0.5-1.5, #4 rejected' \
        "${one_thread[@]}" --at 0.5:core=2,max=2 --at 0:remove=2
}

test_a_lull_before_an_action_counts_in_the_figures() {
    expect_json '.elapsed_s == 100 and .utilization == 0.08 and .throughput == 0.02' \
        sim --max 1 --burst 1 --at 96:submit=1 --at 200:shutdown
}

test_a_seed_fixes_the_run() {
    local load=(sim --rate 100 --service 10ms --tasks 500 --json)
    "$BOBBIN" "${load[@]}" --seed 7 >first
    "$BOBBIN" "${load[@]}" --seed 7 | cmp - first
    "$BOBBIN" "${load[@]}" --seed 8 >other
    ! cmp -s first other || fail "the seed changes nothing"
}

test_long_runs_have_figures_but_no_tasks() {
    local load=(sim --preset fixed --core 14 --rate 1000 --service 10ms)
    expect_json '.tasks | length == 10000' "${load[@]}" --tasks 10000
    expect_json '(has("tasks") | not) and ([.threads, .utilization, .wait_probability,
        .reject_probability, .mean_queue_length, .mean_wait_s, .mean_response_s, .p99_wait_s] |
        all(type == "number"))' "${load[@]}" --tasks 10001
}

test_events_are_listed_for_up_to_30_tasks() {
    expect_equal "$("$BOBBIN" sim --burst 7 --at 1:submit=23 | grep -c '^Events')" 1
    expect_equal "$("$BOBBIN" sim --burst 7 --at 1:submit=24 | grep -c '^Events')" 0
}

test_ties_among_many_threads_go_in_thread_order() {
    expect_json '.tasks | all(.thread == "T\((.id - 1) % 100 + 1)")' \
        sim --preset fixed --core 100 --burst 1000
}

test_a_burst_longer_than_the_limit_on_entries_fits() {
    expect_json '.completed == 9000000' sim --preset single --burst 9000000 --duration 1us
}

test_overload_is_pointed_out() {
    expect_text 'the queue grows for ever' sim --preset single --rate 200 --service 10ms --tasks 99
    expect_json '.note | test("never grows to max")' sim --queue unbounded --burst 9
    # In floating point, 100 x 0.29 falls just short of 29.
    expect_json '.note | test("for ever")' sim --preset fixed --core 29 --rate 100 --service 290ms
}

test_the_note_is_of_the_last_pool_and_the_code_of_the_first() {
    local resized=(sim --preset single --rate 200 --service 10ms --tasks 99 --at '1ms:core=4,max=4')
    expect_json '.note == null' "${resized[@]}"
    expect_text 'config.max_threads = 1;' "${resized[@]}" --code
}

test_tasks_that_take_no_time() {
    expect_text 'no task waited' sim --burst 9 --duration 0
    expect_json '.completed == 9 and .utilization == 0' sim --burst 9 --duration 0
}

test_the_code_compiles() {
    {
        echo '#include <bobbin/bobbin.h>'
        echo 'int main(void) {'
        "$BOBBIN" sim --burst 1 --preset cached --keep-alive 250us --core-timeout --prestart \
            --policy discard-oldest --order priority --growth threads-first --code | sed '1,/^In C/d'
        echo 'return status; }'
    } >pool.c
    grep -qF 'config.keep_alive = BOBBIN_US(250);' pool.c
    "$CC" -std=c11 -Wall -Werror -fsyntax-only -I"$INCLUDE_DIR" pool.c
}

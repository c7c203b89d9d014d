# shellcheck shell=bash
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

load=(size --rate 1000 --service 10ms)

test_picks_the_fewest_threads_for_a_utilization() {
    expect_json '.threads == 14 and .offered_load == 10' "${load[@]}"
    expect_json '.threads == 20' "${load[@]}" --utilization 50%
    expect_json '.threads == 13' "${load[@]}" --utilization 0.8
    expect_json '.threads == 100000' size --rate 7500000 --service 10ms
    expect_json '.threads == 1' size --rate 0.01 --service 1us
}

test_picks_the_fewest_threads_for_a_p99() {
    expect_json '.threads == 18 and .p99_wait_s < 0.001' "${load[@]}" --p99 1ms
    expect_json '.p99_wait_s > 0.001' "${load[@]}" --threads 17
    expect_json '.threads == 20' "${load[@]}" --p99 1ms --utilization 50%
    # With no queue nothing waits, but 17 threads would reject 1.3%.
    expect_json '.threads == 18' "${load[@]}" --p99 1ms --queue 0
}

test_a_vanishing_queue_is_put_in_words() {
    expect_text 'mean length under 0.001;' "${load[@]}" --threads 100
}

test_reads_what_the_page_prints() {
    expect_json '.threads == 14' size --rate 1,000 --service '10 ms' --utilization '75 %'
    expect_json '.threads == 19' "${load[@]}" --p99 '435 µs' --utilization 55%
    expect_refusal 'must be a time such as 250us' size --rate 5 --service '4 ticks'
    expect_refusal 'at most 1,000,000 seconds' size --rate 5 --service 1e9
}

test_littles_law() {
    expect_text '1,000 tasks a second x 10ms = 10 tasks' "${load[@]}" --threads 100
}

test_equal_tasks_wait_half_as_long_for_one_thread() {
    local one=(size --rate 0.5 --service 1s --threads 1)
    expect_json '.mean_wait_s == 1 and .note == null' "${one[@]}"
    expect_json '.mean_wait_s == 0.5 and (.note | test("estimates"))' "${one[@]}" --variation 0
}

test_tasks_that_block() {
    expect_json '.threads == 88' size --cores 8 --wait 50ms --compute 5ms
    expect_json '.threads == 4' size --cores 4 --service 3ms --compute 3ms
    expect_json '.threads_for_cores == 40 and .warning == null' "${load[@]}" --cores 4 --compute 1ms
    expect_json '.warning | test("any number of threads")' "${load[@]}" --cores 4 --compute 4ms
}

test_warns_of_a_load_that_cannot_be_served() {
    expect_json '.mean_wait_s == null and (.warning | test("grows for ever.*11 threads"))' \
        "${load[@]}" --threads 10
    expect_json '.warning | test("grows for ever")' size --rate 100 --service 290ms --threads 29
    expect_json '.warning | test("50% of tasks are rejected")' "${load[@]}" --threads 5 --queue 99
    expect_json '.warning | test("add threads")' "${load[@]}" --queue 0
    expect_text '100%   for ever   for ever' "${load[@]}" --threads 10
}

test_plots_wait_against_threads() {
    "$BOBBIN" "${load[@]}" >output
    grep -Eq '^ +11 +90.9% +6.82ms +42.2ms  #{40}$' output
    grep -Eq '^> +14 +71.4% +435us +7.14ms  #{7}$' output
    expect_json '[.sizes[:4][].threads] == [5, 7, 9, 11]' "${load[@]}" --threads 5 --queue 50
}

test_one_of_a_thing_is_singular() {
    "$BOBBIN" size --rate 1 --service 1s --cores 1 --compute 1s >output
    grep -q '1 task a second, of 1s each, keeps 1 thread busy' output
    if grep -E '(^| )1 (task|thread|core)s' output; then fail "that is plural"; fi
}

test_bad_questions() {
    expect_refusal 'rate is missing' size
    expect_refusal 'service is missing' size --rate 5
    expect_refusal 'service must be more than 0' size --rate 5 --service 0
    expect_refusal 'threads must be at least 1' "${load[@]}" --threads 0
    expect_refusal 'as in 75% or 0.75' "${load[@]}" --utilization 75
    expect_refusal 'as in 75% or 0.75' "${load[@]}" --utilization 100%
    expect_refusal 'threads cannot go with' "${load[@]}" --threads 4 --p99 1ms
    expect_refusal 'need cores, compute' "${load[@]}" --cores 4
    expect_refusal 'cannot be longer' "${load[@]}" --cores 4 --compute 1s
    expect_refusal 'must add up' "${load[@]}" --cores 4 --compute 1ms --wait 1ms
    expect_refusal 'at most 1,000,000' size --rate 1e12 --service 1h
    expect_refusal 'more than 10,000,000 threads' "${load[@]}" --utilization 1e-9
}

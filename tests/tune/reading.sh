# shellcheck shell=bash
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/common.sh"

# Never edit it: every release must read it.
fixture=$(dirname "${BASH_SOURCE[0]}")/version1.json

# expect_edit_refused CAUSE FILTER
expect_edit_refused() {
    jq "$2" "$fixture" >trace.json
    expect_refusal "$1" tune trace.json
}

test_version_1_opens() {
    expect_json '.recorded | .pool == "web \"<b>\"\n</script>é" and .ran == 4 and .refused == 1
        and .mean_wait_s == 0.00675 and .p99_wait_s == 0.018' tune "$fixture"
    # The refused task is replayed. The nested and the cancelled one are not.
    expect_json '.replayed.tasks == 4 and .replayed.mean_wait_s == 0.009 and .threads == 4
        and [.trade_off[].p99_wait_s] == [0.027, 0.008, 0.007, 0, 0, 0]' tune "$fixture"
    expect_text "Trace of 'web \"<b>\"?</script>é'" tune "$fixture"
    expect_text 'refused 1 submit' tune "$fixture"
    expect_text 'Not replayed: 1 task cancelled' tune "$fixture"
}

test_any_order_is_read_and_kept() {
    jq '.otherData.order = "any"' "$fixture" >trace.json
    expect_json '.threads == 4 and (.code | test("order = BOBBIN_ANY_ORDER;"))' tune trace.json
}

test_a_name_cannot_command_the_terminal() {
    jq '.otherData.pool = "\u001b[2J\u009b2J©"' "$fixture" >trace.json
    expect_text "Trace of '?[2J?2J©'" tune trace.json
    expect_text '"\u001B[2J\u009b2J©"' tune trace.json --json
}

test_half_a_surrogate_pair_is_replaced() {
    sed 's/"pool":"web/"pool":"\\udc00/' "$fixture" >trace.json
    expect_text '"pool": "\ufffd' tune trace.json --json
    expect_text "Trace of '??? " tune trace.json
}

test_a_resaved_trace_reads_the_same() {
    { printf '\xEF\xBB\xBF' && cat "$fixture"; } >marked.json
    jq . "$fixture" | sed 's/$/\r/' >pretty.json
    jq -aS . "$fixture" >sorted.json
    jq 'walk(if type == "object" then to_entries | reverse | from_entries else . end)
        | .traceEvents |= reverse' "$fixture" >reversed.json
    jq 'walk(if type == "object" then .new = {ts: 1, args: {wait: [null]}} else . end)' \
        "$fixture" >extended.json
    local file
    for file in *.json <(cat "$fixture"); do
        expect_equal "$("$BOBBIN" tune "$file" --json)" "$("$BOBBIN" tune "$fixture" --json)"
    done
}

test_lost_events_are_reported() {
    jq '.otherData.lost_events = 1234' "$fixture" >trace.json
    expect_json '.recorded.lost_events == 1234
        and (.notes[0] | test("lost 1,234 events.*first 31ms of 50ms"))' tune trace.json
}

test_a_cut_anywhere_is_named() {
    local length
    for ((length = 1; length < $(wc -c <"$fixture") - 1; length += 13)); do
        head -c "$length" "$fixture" >trace.json
        expect_refusal 'cut short' tune trace.json
    done
}

test_other_files_are_named() {
    expect_refusal 'No such file' tune trace.json
    expect_refusal 'Is a directory' tune .
    expect_refusal "'...der/with/a/long/path/name.json'" tune /no/such/folder/with/a/long/path/name.json
    expect_refusal 'it is empty' tune /dev/null
    expect_refusal 'not JSON at byte' tune <(echo 'threads,throughput')
    expect_refusal 'not JSON at byte' tune <(cat "$fixture" "$fixture")
    expect_refusal 'gunzip' tune <(gzip <"$fixture")
    expect_refusal 'UTF-16' tune <(printf '\xFF\xFE{\0')
    expect_edit_refused 'not a Bobbin trace' 'del(.otherData)'
    expect_edit_refused 'not a Bobbin trace' '.traceEvents'
    expect_edit_refused 'not a Bobbin trace' '7'
    expect_edit_refused 'no tasks' '.traceEvents |= map(select(.ph != "X"))'
    expect_edit_refused 'version 3 trace' '.otherData.version = 3'
    expect_edit_refused 'version 3 trace' \
        '{traceEvents: [{ph: "X", cat: "task"}], otherData: (.otherData | .version = 3)}'
}

test_damage_is_named() {
    expect_edit_refused 'in event 8, dur is missing' 'del(.traceEvents[7].dur)'
    expect_edit_refused 'dur must be at least 0' '.traceEvents[7].dur = -1'
    expect_edit_refused 'ts must be at most' '.traceEvents[7].ts = 1e300'
    expect_edit_refused 'wait must be a number' '.traceEvents[7].args.wait = "long"'
    expect_edit_refused 'cpus must be at least 1' '.otherData.cpus = 0'
    expect_edit_refused 'order must be fifo' '.otherData.order = "random"'
    expect_edit_refused 'damaged' '.otherData.core_threads = 9'
}

test_limits() {
    truncate -s 2000000001 huge.json
    expect_refusal 'limit of 2 GB' tune huge.json
    expect_refusal 'over 4 MB' tune <(printf '{"a":"%05000000d"}' 0)
    expect_refusal 'too deeply' tune <(printf '{"a":%.0s' {1..100})
}

test_bad_options() {
    expect_refusal 'name a trace' tune
    expect_refusal 'cpus must be at least 1' tune "$fixture" --cpus 0
}

test_a_bare_p99_is_seconds_as_in_size() {
    expect_json '.target_p99_wait_s == 0.5' tune "$fixture" --p99 0.5
    expect_json '.threads == 11' size --rate 1000 --service 10ms --p99 0.5
}

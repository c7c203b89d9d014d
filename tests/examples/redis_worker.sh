# shellcheck shell=bash
# Tests of the program $REDIS_WORKER, each with a $REDIS_SERVER of its own. A job on a named pipe
# runs until the test writes to it. The reclaim time is an hour, and `age` makes it pass.

# shellcheck source=tests/examples/background.sh
source "$(dirname "${BASH_SOURCE[0]}")/background.sh"

hour_ms=3600000
address=./redis.sock

redis() {
    redis-cli -s ./redis.sock --raw "$@"
}

# start_redis [OPTION...]: sets $redis_pid.
start_redis() {
    trap clean_up EXIT
    (exec -a redis-server "$REDIS_SERVER" --port 0 --bind 127.0.0.1 --unixsocket redis.sock \
        --save '' "$@") >redis.log &
    redis_pid=$!
    await prints PONG redis ping 2>/dev/null
}

# start_worker NAME [OPTION...]: sets $worker.
start_worker() {
    "$REDIS_WORKER" -r 3600 "${@:2}" "$address" jobs "$1" 2>"$1.log" &
    worker=$!
    await is_ready "$worker"
}

blocks_sigterm() {
    local mask
    mask=$(awk '/^SigBlk/ { print $2 }' "/proc/$1/status")
    ((0x$mask >> ($(kill -l TERM) - 1) & 1))
}

# From then on SIGTERM does not kill it, and the consumer group exists.
is_ready() {
    [[ /proc/$1/exe -ef $REDIS_WORKER ]] && blocks_sigterm "$1" &&
        [[ $(redis xinfo groups jobs) == *workers* ]]
}

# stop_worker [PID]: the sanitizers report leaks and races through the exit status.
stop_worker() {
    kill -TERM "${1:-$worker}"
    wait "${1:-$worker}"
}

# add NUMBER FILE: the job's ID is NUMBER-0.
add() {
    redis xadd jobs "$1" file "$2" >/dev/null
}

# add_pipes NUMBER...
add_pipes() {
    for number; do
        mkfifo "pipe$number"
        add "$number" "pipe$number"
    done
}

# Prints NUMBER:WORKER:DELIVERIES for each job that is not acknowledged.
pending() {
    redis xpending jobs workers - + 1000 | paste - - - - |
        awk 'NF { print $1 + 0 ":" $2 ":" $4 }' | xargs
}

# stored done|failed: prints NUMBER=VALUE for each job.
stored() {
    redis hgetall "jobs:$1" | paste - - | awk -F '\t' '$1 { print $1 + 0 "=" $2 }' | sort -n | xargs
}

# age MILLISECONDS WORKER NUMBER...: makes those jobs seem idle for that long.
age() {
    redis xclaim jobs workers "$2" 0 "${@:3}" idle "$1" justid >/dev/null
}

# was_renewed NUMBER: within the last half hour.
was_renewed() {
    prints "" redis xpending jobs workers idle $((hour_ms / 2)) "$1" "$1" 1
}

# expect_stores COUNT: how often a result was offered, which is once for each run of a job.
expect_stores() {
    expect_equal "$(redis info commandstats | awk -F '[:=,]' '/hsetnx/ { print $3 }')" "$1"
}

# failures WORKER
failures() {
    grep -c 'failed' "$1.log"
}

test_workers_share_the_jobs_and_do_each_once() {
    local pids=()
    start_redis
    for name in a b c; do
        start_worker "$name"
        pids+=("$worker")
    done
    for number in {1..300}; do
        seq "$number" >"file$number"
        echo "xadd jobs $number file file$number"
    done | redis >/dev/null
    await prints "$(seq 300 | sed 's/.*/&=&/' | xargs)" stored 'done'
    for pid in "${pids[@]}"; do stop_worker "$pid"; done
    expect_equal "$(pending)" ""
    expect_stores 300
}

test_takes_only_what_it_can_run_and_acknowledges_when_done() {
    start_redis
    add_pipes 1 2 3 4
    start_worker a -p 2
    await prints "1:a:1 2:a:1" pending
    age $((hour_ms / 2)) a 1
    await was_renewed 1 # So its loop has gone round since.
    expect_equal "$(pending)/$(stored 'done')" "1:a:1 2:a:1/"
    seq 5 >pipe2
    await prints "1:a:1 3:a:1" pending
    expect_equal "$(stored 'done')" "2=5"
}

test_killing_a_worker_loses_no_job() {
    start_redis
    add_pipes 1 2 3
    start_worker a -p 2
    await prints "1:a:1 2:a:1" pending
    exec 3>pipe1 4>pipe2 # These return once the jobs are running.
    kill -KILL "$worker"
    wait "$worker" 2>/dev/null || true
    exec 3>&- 4>&-
    start_worker b -p 3 -r 3 # Here the reclaim time really passes.
    for number in 1 2 3; do seq "$number" >"pipe$number"; done
    await prints "1=1 2=2 3=3" stored 'done'
    stop_worker
    expect_equal "$(pending)/$(stored failed)" /
}

test_a_stalled_workers_job_runs_twice_and_the_first_result_stands() {
    start_redis
    add_pipes 1
    start_worker a
    local stalled=$worker
    exec 3>pipe1
    kill -STOP "$stalled"
    rm pipe1
    seq 3 >pipe1
    start_worker b -r 3 3>&-
    await prints "1=3" stored 'done'
    exec 3>&-
    kill -CONT "$stalled"
    stop_worker "$stalled"
    stop_worker
    expect_stores 2
    expect_equal "$(pending)/$(stored 'done')" "/1=3"
}

test_a_long_job_is_renewed_and_not_reclaimed() {
    start_redis
    add_pipes 1
    start_worker a
    local first=$worker
    await prints "1:a:1" pending
    start_worker b
    for _ in 1 2 3; do # More than the hour in all.
        age $((hour_ms * 3 / 4)) a 1
        await was_renewed 1
    done
    expect_equal "$(pending)" "1:a:1"
    seq 2 >pipe1
    stop_worker "$first"
    stop_worker
    expect_equal "$(pending)/$(stored 'done')" "/1=2"
}

test_a_failed_job_is_retried_and_at_last_set_aside() {
    start_redis
    add 1 late
    add 2 never
    start_worker a
    await prints 2 failures a
    expect_equal "$(pending)" "1:a:1 2:a:1"
    seq 7 >late
    age $hour_ms a 1 2
    await prints 3 failures a
    age $hour_ms a 2
    await prints 4 failures a
    age $hour_ms a 2
    await prints "" pending
    stop_worker
    expect_equal "$(stored 'done')/$(stored failed)" "1=7/2=it was delivered too often"
    expect_equal "$(tail -3 a.log | head -2)" \
        "redis_worker: job 2-0 failed: No such file or directory
redis_worker: job 2-0 is set aside: it was delivered too often"
}

test_a_stuck_job_times_out_and_stays_pending() {
    start_redis
    add_pipes 1
    start_worker a -t 1
    await grep -q 'job 1-0 failed: timed out' a.log
    stop_worker
    expect_equal "$(pending)" "1:a:1"
}

test_sets_malformed_jobs_aside() {
    start_redis
    seq 4 >"a %s b"
    printf '%s\n' 'xadd jobs 1 other x' 'xadd jobs 2 file "a\x00b"' \
        'xadd jobs 3 other file file "a %s b"' | redis >/dev/null
    start_worker a
    await prints "3=4" stored 'done'
    stop_worker
    expect_equal "$(pending)/$(stored failed)" "/1=it names no file 2=it names no file"
}

# trim_and_age MILLISECONDS NUMBER: in one step, as `age` would forget a job that has no entry.
trim_and_age() {
    printf '%s\n' multi "xclaim jobs workers a 0 $2 idle $1 justid" \
        "xtrim jobs minid $(($2 + 1))" exec | redis >/dev/null
}

test_a_failed_job_that_was_trimmed_is_set_aside() {
    start_redis
    add 1 missing
    start_worker a
    await prints 1 failures a
    trim_and_age $hour_ms 1
    await prints "" pending
    stop_worker
    expect_equal "$(stored failed)" "1=its entry was deleted"
    grep -q 'job 1-0 is set aside: its entry was deleted' a.log
}

test_a_running_job_that_was_trimmed_stays_pending() {
    start_redis
    add_pipes 1 2
    start_worker a
    await prints "1:a:1 2:a:1" pending
    trim_and_age 0 1
    for _ in 1 2; do # So a whole round of renewals has passed.
        age $((hour_ms / 2)) a 2
        await was_renewed 2
    done
    expect_equal "$(pending)" "1:a:1 2:a:1"
}

test_a_trimmed_job_that_ends_after_all_is_done() {
    start_redis
    add_pipes 1
    start_worker a
    await prints "1:a:1" pending
    trim_and_age $hour_ms 1
    await prints "1=its entry was deleted" stored failed
    seq 5 >pipe1
    stop_worker
    expect_equal "$(pending)/$(stored 'done')/$(stored failed)" "/1=5/"
}

test_sigterm_finishes_the_running_jobs_and_takes_no_more() {
    start_redis
    add_pipes 1
    start_worker a -p 2
    await prints "1:a:1" pending
    kill -TERM "$worker"
    await grep -q draining a.log
    add_pipes 2
    age $((hour_ms / 2)) a 1
    await was_renewed 1
    seq 6 >pipe1
    wait "$worker"
    expect_equal "$(pending)/$(stored 'done')" "/1=6"
}

test_exits_when_redis_goes_and_the_job_survives() {
    local durable=(--appendonly yes --appendfsync always) status=0
    start_redis "${durable[@]}"
    add_pipes 1
    start_worker a
    await prints "1:a:1" pending
    kill -TERM "$redis_pid"
    wait "$redis_pid"
    wait "$worker" || status=$?
    expect_equal "$status $(cut -d: -f1,2 a.log)" "1 redis_worker: lost Redis"
    start_redis "${durable[@]}"
    start_worker a
    expect_equal "$(pending)" "1:a:1"
    age $hour_ms a 1
    seq 8 >pipe1
    stop_worker
    expect_equal "$(pending)/$(stored 'done')" "/1=8"
}

# Redis cannot pick a free port itself, but refuses to move to one that is taken.
test_connects_over_tcp() {
    local port=20000
    start_redis
    until prints OK redis config set port $port; do
        ((++port < 21000)) || fail "no port is free"
    done
    address=127.0.0.1:$port
    seq 2 >file
    add 1 file
    start_worker a
    await prints "1=2" stored 'done'
    stop_worker
}

test_reports_bad_arguments_and_refusals() {
    expect_exit 2 "redis_worker: usage: redis_worker [-p THREADS] [-r SECONDS] [-t SECONDS] \
SOCKET_PATH|HOST:PORT STREAM NAME" "$REDIS_WORKER" jobs a
    expect_exit 2 "redis_worker: -r takes a number from 3 to 86400, not '2'" \
        "$REDIS_WORKER" -r 2 $address jobs a
    expect_exit 1 "redis_worker: cannot connect to $address: No such file or directory" \
        "$REDIS_WORKER" $address jobs a
    start_redis
    redis set jobs text >/dev/null
    expect_exit 1 "redis_worker: Redis refused: WRONGTYPE Operation against a key holding the \
wrong kind of value" "$REDIS_WORKER" $address jobs a
}

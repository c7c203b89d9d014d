# shellcheck shell=bash
# Tests of the program $HTTP_SERVER. A request for a named pipe runs until the test writes to it.

# shellcheck source=tests/examples/http_client.sh
source "$(dirname "${BASH_SOURCE[0]}")/http_client.sh"

# hold NAME: requests a new pipe, and returns once that is accepted. NAME.answer gets the answer.
hold() {
    local before
    before=$(metric tasks_accepted_total)
    mkfifo "$1"
    get "/lines/$1" >"$1.answer" &
    await prints $((before + 1)) metric tasks_accepted_total
}

# expect_answer NAME ANSWER
expect_answer() {
    await test -s "$1.answer"
    expect_equal "$(<"$1.answer")" "$2"
}

# Opens descriptor 3.
connect() {
    exec 3<>"/dev/tcp/127.0.0.1/${url##*:}"
}

# send PATH
send() {
    printf 'GET %s HTTP/1.1\r\nHost: test\r\n\r\n' "$1" >&3
}

listening_on() {
    ss --no-header --listening --tcp --numeric --processes | awk "/pid=$server,/ { print \$4 }"
}

# descriptors [LIMIT]: how many the server has open, or how many below that number.
descriptors() {
    find "/proc/$server/fd" -mindepth 1 -printf '%f\n' | awk "\$1 < ${1:-2^31}" | wc -l
}

test_answers_good_and_bad_requests() {
    mkdir folder
    seq 100000 | tee "two words" >folder/file
    ln -s folder/file link
    start_server
    expect_equal "$(get /lines/two%20words)" "100000 200"
    expect_equal "$(get /sleep/1 --request GET --data-binary @folder/file)" "1 200"
    for path in / /lines/ /lines/missing /lines/folder/file /lines/folder%2Ffile /sleep/{,-1,1x}; do
        expect_equal "$(get "$path")" "No such file or directory 404"
    done
    expect_equal "$(get /lines/..)" "Is a directory 500"
    expect_equal "$(get /lines/link)" "Too many levels of symbolic links 500"
    expect_equal "$(get /sleep/1 --data x)" "only GET is served 405"
    stop_server
}

test_listens_on_loopback_only() {
    start_server
    expect_equal "http://$(listening_on)" "$url"
    stop_server
}

test_refuses_when_full_but_serves_metrics() {
    start_server -p 1 -q 2
    hold running
    hold first
    hold second
    expect_equal "$(get /sleep/0)" "rejected: the pool is saturated 503"
    expect_equal "$(metric active_threads) $(metric queued_tasks)" "1 2"
    expect_equal "$(metric submits_refused_total rejected)" 1
    for name in running first second; do
        seq 3 >"$name"
        expect_answer "$name" "3 200"
    done
    expect_equal "$(get /sleep/0)" "0 200"
    stop_server
}

# expect_timeout PATH: on a loaded machine a request may expire before its thread has started.
expect_timeout() {
    local answer expired
    expired=$(metric tasks_dropped_total expired)
    answer=$(get "$1")
    if prints "$expired" metric tasks_dropped_total expired; then
        expect_equal "$answer" "timed out while running 504"
    else
        expect_equal "$answer" "timed out in the queue 504"
    fi
}

test_stops_running_requests_at_the_timeout() {
    mkfifo silent
    start_server -p 1 -t 200
    expect_timeout /sleep/3600000
    expect_timeout /lines/silent
    stop_server
}

test_queued_requests_expire() {
    start_server -p 1 -q 1
    hold running
    for _ in 1 2; do # The second finds the place of the first free.
        expect_equal "$(get '/sleep/0?timeout=1')" "timed out in the queue 504"
    done
    seq 3 >running
    expect_answer running "3 200"
    expect_equal "$(metric tasks_dropped_total expired) $(metric tasks_completed_total)" "2 1"
    stop_server
}

test_drains_on_sigterm() {
    start_server -p 1
    connect
    hold running
    hold queued
    kill -TERM "$server"
    await grep -q draining server.log
    expect_equal "$(listening_on)" ""
    send /sleep/0
    expect_equal "$(sed -n '1p;$p' <&3)" \
        $'HTTP/1.1 503 Service Unavailable\r\nthe pool is shut down'
    for name in running queued; do
        seq 3 >"$name"
        expect_answer "$name" "3 200"
    done
    wait "$server"
}

test_neither_idle_clients_nor_stuck_requests_hold_up_a_drain() {
    start_server -t 1000
    connect
    printf 'GET /sle' >&3
    hold stuck
    stop_server
    await grep -q 'timed out.* 504' stuck.answer
}

test_clients_that_hang_up_leak_nothing() {
    local idle
    start_server -p 2 -q 20
    connect
    send /
    read -r <&3
    idle=$(($(descriptors) - 1))
    kill -STOP "$server" # So that it finds the text and the end of the stream together.
    connect
    printf 'GET /sle' >&3
    exec 3>&-
    kill -CONT "$server"
    for number in {1..10}; do # Each connect closes the last, whose request is running or queued.
        mkfifo "pipe$number"
        connect
        send /metrics
        send "/lines/pipe$number" # Closing with /metrics unread resets the connection.
        await prints $((number * 2 - 1)) metric tasks_accepted_total
        connect
        send /sleep/1
        await prints $((number * 2)) metric tasks_accepted_total
    done
    exec 3>&-
    for number in {1..10}; do echo >"pipe$number"; done
    await prints 20 metric tasks_completed_total
    await prints "$idle" descriptors
    stop_server
}

# How many clients the kernel holds for the server to accept.
backlog() {
    ss --no-header --listening --tcp --numeric "sport = :${url##*:}" | awk '{ print $2 }'
}

# expect_a_crowd_to_be_served OPEN_FILES CLIENTS: all connect before any asks, and the server has
# that limit. Each then asks, and leaves once it has its answer.
expect_a_crowd_to_be_served() {
    local clients=() client
    seq 3 >file
    ulimit -Sn "$1"
    start_server
    ulimit -Sn $(($2 + 100))
    while ((${#clients[@]} < $2)); do
        exec {client}<>"/dev/tcp/127.0.0.1/${url##*:}"
        clients+=("$client")
    done
    await is_full "$1"
    for client in "${clients[@]}"; do
        printf 'GET /lines/file HTTP/1.0\r\n\r\n' >&"$client"
        sed -n '1p;$p' <&"$client"
        exec {client}>&-
    done >answers
    expect_equal "$(tr -d '\r' <answers | sort | uniq -c | xargs)" "$2 3 $2 HTTP/1.1 200 OK"
    stop_server
}

# is_full OPEN_FILES: of what select can watch, only three descriptors for each thread are left.
is_full() {
    local limit=$(($1 < 1024 ? $1 : 1024))
    (($(descriptors $limit) == limit - 4 * 3 && $(backlog) > 0))
}

test_clients_past_the_limit_of_select_wait() {
    expect_a_crowd_to_be_served 2048 1100
}

test_clients_past_the_limit_on_open_files_wait() {
    expect_a_crowd_to_be_served 64 100
}

test_refuses_to_start_with_no_room_for_a_client() {
    ulimit -Sn 64
    expect_exit 1 "http_server: the limit on open files is too low for 32 threads" \
        "$HTTP_SERVER" -p 32 0
}

# Only this sum is bounded: a task still counts as queued while a free worker wakes to take it.
requests_in_the_pool() {
    fetch /metrics | awk '/^bobbin_(queued_tasks|active_threads)/ { sum += $2 } END { print sum }'
}

# Three times the capacity of 2 threads at 20 ms. http_overload.sh checks the latencies.
test_overload_keeps_the_bound_and_answers_everyone() {
    start_server -p 2 -q 4
    start_load 300 600 100 /sleep/20
    until requests_in_the_pool; load_has_ended; do sleep 0.05; done >samples
    wait "$client"
    expect_equal "$(wc -l <answers)" 600
    (($(sort -n samples | tail -1) <= 2 + 4)) || fail "the pool passed its bound"
    expect_equal "$(metric largest_threads)" 2
    expect_equal "$(awk '{ print $1 }' answers | sort | uniq -c | xargs)" \
        "$(metric tasks_completed_total) 200 $(metric submits_refused_total rejected) 503"
    stop_server
}

test_refuses_bad_arguments_and_a_busy_port() {
    local usage="http_server: usage: http_server [-p THREADS] [-q PLACES] [-t MILLISECONDS] PORT"
    expect_exit 2 "$usage" "$HTTP_SERVER"
    expect_exit 2 "$usage" "$HTTP_SERVER" -x 0
    expect_exit 2 "http_server: -p takes a number from 1 to 256, not '0'" "$HTTP_SERVER" -p 0 0
    for port in '' 65536 8o 99999999999999999999; do
        expect_exit 2 "http_server: PORT takes a number from 0 to 65535, not '$port'" \
            "$HTTP_SERVER" "$port"
    done
    start_server
    expect_exit 1 "http_server: cannot listen on port ${url##*:}: Address already in use" \
        "$HTTP_SERVER" "${url##*:}"
    stop_server
}

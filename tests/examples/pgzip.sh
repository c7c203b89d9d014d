# shellcheck shell=bash
# Tests of the program $PGZIP, with gzip as the judge.

block=$((128 * 1024))

# text BYTES: compressible, and no two blocks alike.
text() {
    { seq 1 100000000 || true; } | head -c "$1"
}

# noise BYTES: does not compress, and is the same each time.
noise() {
    awk -v bytes="$1" 'BEGIN { srand(1); while (bytes--) printf "%c", int(rand() * 256) }'
}

size_of() {
    wc -c <"$1"
}

# round_trip [OPTION...]: compresses `input` to `input.gz`, and restores it.
round_trip() {
    "$PGZIP" "$@" <input >input.gz
    gzip -dc input.gz | cmp - input
}

# expect_error STATUS MESSAGE [OPTION...]
expect_error() {
    local status=0
    "$PGZIP" "${@:3}" 2>message || status=$?
    expect_equal "$status $(<message)" "$1 pgzip: $2"
}

test_restores_every_size_around_a_boundary() {
    # With one thread four blocks are in flight, so these also end around the first reuse.
    for size in 0 1 $((block * 3)) $((block * 5)) \
        $((block - 1)) $block $((block + 1)) $((block * 4 - 1)) $((block * 4)) $((block * 4 + 1)); do
        text "$size" >input
        round_trip -p 1
        round_trip -p 3
    done
}

test_restores_incompressible_input_at_every_level() {
    noise $((block * 3 + 7)) >input
    for level in {1..9}; do
        round_trip "-$level"
        (($(size_of input.gz) > $(size_of input))) || fail "the noise compressed"
    done
}

test_short_reads_change_nothing() {
    text $((block * 2 + 100)) >input
    round_trip
    dd if=input bs=7 status=none | "$PGZIP" | cmp - input.gz
}

test_output_is_the_same_for_any_number_of_threads() {
    text $((block * 40)) >input
    round_trip -1 -p 1
    for threads in 2 7 64; do
        "$PGZIP" -1 -p "$threads" <input | cmp - input.gz
    done
}

test_writes_one_member() {
    text $((block * 3 + 1)) >input
    round_trip
    # A trailer holds the checksum and size of its own member only.
    cmp <(tail -c 8 input.gz) <(gzip <input | tail -c 8)
}

test_blocks_refer_back_to_earlier_input() {
    noise 30000 >piece
    for _ in {1..20}; do cat piece; done >input
    round_trip
    (($(size_of input.gz) < 2 * $(size_of piece))) || fail "the piece was stored twice"
}

test_a_higher_level_compresses_better() {
    cp "$PGZIP" input
    round_trip -9
    (($(size_of input.gz) < $("$PGZIP" -1 <input | wc -c))) || fail "-9 is no smaller than -1"
}

test_memory_is_flat() {
    mkfifo pipe
    # AddressSanitizer would otherwise hold on to all that is freed.
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:quarantine_size_mb=0 "$PGZIP" -1 -p 2 <pipe >/dev/null &
    local pid=$! peak_kib=()
    for size in 16M 64M; do
        head -c "$size" /dev/zero
        peak_kib+=("$(awk '/^VmHWM/ { print $2 }' "/proc/$pid/status")")
    done >pipe
    wait "$pid"
    ((peak_kib[0] > 0 && peak_kib[1] - peak_kib[0] < 8192)) || fail "peaks of ${peak_kib[*]} KiB"
}

test_reports_a_full_disk() {
    for size in 0 $((block * 20)); do
        text "$size" >input
        expect_error 1 "cannot write the output: No space left on device" <input >/dev/full
    done
}

test_reports_a_limit_on_file_size() {
    text $((block * 4)) >input
    ulimit -f 1
    expect_error 1 "cannot write the output: File too large" <input >input.gz
}

test_reports_a_closed_pipe() {
    expect_error 1 "cannot write the output: Broken pipe" </dev/zero | true
}

test_reports_a_read_error_and_writes_nothing() {
    expect_error 1 "cannot read the input: Is a directory" <. >output
    expect_equal "$(size_of output)" 0
}

test_refuses_bad_arguments() {
    for argument in -0 -x -p file; do
        expect_error 2 "usage: pgzip [-1 ... -9] [-p THREADS] < FILE > FILE.gz" "$argument"
    done </dev/null
    for threads in 0 -1 1025 2x '' 99999999999999999999; do
        expect_error 2 "-p takes a number of threads from 1 to 1024, not '$threads'" -p "$threads"
    done </dev/null
}

# shellcheck shell=bash
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

plain='threads,throughput\n1,400.5\n2,752\n4,1310.25\n8,1880\n16,1990\n'

# save TEXT: as runs.csv, with its escapes expanded.
save() {
    printf '%b' "$1" >runs.csv
}

# save_law THROUGHPUT_1 CONTENTION COHERENCY THREADS...
save_law() {
    printf '%s\n' "${@:4}" | awk -v x="$1" -v s="$2" -v k="$3" \
        '{ printf "%d,%.17g\n", $1, x * $1 / (1 + s * ($1 - 1) + k * $1 * ($1 - 1)) }' >runs.csv
}

# recovers THROUGHPUT_1 CONTENTION COHERENCY THREADS...
recovers() {
    save_law "$@"
    expect_json "def near(x): (. - x | fabs) <= 1e-6 * x;
        (.throughput_1 | near($1)) and (.contention | near($2)) and (.coherency | near($3))" \
        fit runs.csv --threads-column 1
}

# reads_alike TEXT [OPTION...]
reads_alike() {
    save "$1"
    "$BOBBIN" fit runs.csv --json "${@:2}" >read.json
    printf '%b' "$plain" | "$BOBBIN" fit - --json >plain.json
    diff plain.json read.json
}

# refuses CAUSE TEXT [OPTION...]
refuses() {
    save "$2"
    expect_refusal "$1" fit runs.csv "${@:3}"
}

test_recovers_a_law() {
    recovers 100 0.05 0.002 1 2 4 8 16 32 64
    recovers 3e9 0.001 1e-8 1 10 100 1000 10000 100000
    recovers 2e-6 0.6 0.3 1 2 3 4
    recovers 50 0.02 0.0001 40 80 120 160 200
    recovers 50 0 0.01 1 2 4 8 16
    recovers 50 1 0.01 1 2 4 8 16
}

test_finds_the_best_thread_count() {
    save_law 100 0.1 0.001 1 2 4 8 16 32 64
    expect_json '(.peak_threads - 30 | fabs) < 1e-6 and .best_threads == 30 and .note == null' \
        fit runs.csv
    save_law 100 0.1 0.001 1 2 4 8
    expect_text 'beyond the 8 threads' fit runs.csv
}

test_amdahl_has_a_cap_and_no_peak() {
    recovers 100 0.1 0 1 2 4 8 16 32
    expect_json '.peak_threads == null and .peak_throughput == null and
                 (.amdahl.most_speedup - 10 | fabs) < 1e-6' fit runs.csv
    expect_text 'caps the speed-up at 10.' fit runs.csv
}

test_coefficients_stay_in_bounds() {
    save '1,10\n2,25\n4,70\n8,200\n'
    expect_json '.contention == 0 and .coherency == 0' fit runs.csv
    save 'threads,throughput\n1,7\n2,7\n4,7\n8,7\n'
    expect_text 'more threads make no difference' fit runs.csv
    save_law 100 2 0.1 1 2 4 8
    expect_json '.contention == 1 and .best_threads == 1' fit runs.csv
    save '1,100\n2,10\n3,120\n4,15\n5,130\n'
    expect_json '.note | test("poorly")' fit runs.csv
}

test_plots_points_and_curves() {
    save "$plain"
    "$BOBBIN" fit runs.csv | sed -n 's/^.* |//p' >plot
    expect_equal "$(tr -cd o <plot)" ooooo
    grep -q '\*\*\*' plot
}

test_too_few_points() {
    refuses 'different thread counts, not 3' '1,10\n2,19\n4,30\n'
    refuses 'different thread counts, not 1' '4,10\n4,11\n4,12\n4,13\n4,14\n'
    refuses 'different thread counts, not 0' '1,0\n2,0\n3,0\n4,0\n'
    refuses 'no rows of numbers' 'threads,throughput\n'
    refuses 'empty' ''
}

test_files_as_people_save_them() {
    local rows=${plain#*\\n} semicolons=${plain//,/;}
    reads_alike "${semicolons//./,}"
    reads_alike "${plain//,/\\t}"
    reads_alike "\xEF\xBB\xBF${rows//\\n/\\r\\n}"
    reads_alike "${plain//\\n/\\r}"
    reads_alike "Run 7, on the new box\nCores,8\n\n${plain//\\n/\\n\\n,\\n}"
    reads_alike "Cores and sockets,8,2\n$plain"
    reads_alike "threads,ops/s per thread,ops/s\n${rows//,/,7,}"
    reads_alike "users,msgs\n$rows"
    reads_alike "Fäden,Durchsatz\n(count),(jobs)\n$rows"
    reads_alike '1990,16\n400.5,1\n752,2\n1310.25,4\n1880,8'
    reads_alike 'run,CPU %,ops/s,Workers\n1,9,400.5,1\n2,9,752,2\n3,9,"1,310.25",4\n4,9,1880,8\n5,9,1990,16'
    reads_alike '1;400,5\n2;752\n4;1.310,25\n8;1.880\n16;1\xC2\xA0990\n'
    reads_alike "a,b,c\n${rows//,/,7,}" --threads-column A --throughput-column 3
}

test_columns_between_spaces() {
    local spaced=${plain//,/ }
    local rows=${spaced#*\\n}
    reads_alike "$spaced"
    reads_alike "  ${rows// / \\t  }"
    reads_alike "# Run 7 of 9, on a 5\" disk\n# threads ms ops/s\n# warm\n\n${rows// / 7 }# 32 7 1\n"
    reads_alike "# number of threads, and jobs done\n${rows/752/752  # after 3 tries}"
    reads_alike "#threads,ms,ops\n${rows// /,7,}"
    refuses 'does not look like a throughput' "#threads seconds\n$rows"
    refuses 'line 3 has 3 values, but line 2 has 2' 'threads ms ops\n1 400\n2 7 752\n'
    save '1 100,5\n2 188,5\n4 327,5\n8 471,5\n'
    expect_json '.points == 4 and (.throughput_1 - 100 | fabs) < 2' fit runs.csv
    save '1 1.000\n2 1.880\n4 3.270\n8 4.710\n'
    expect_json '.throughput_1 | round == 1' fit runs.csv
}

test_markdown_tables() {
    local rows
    rows=$(printf '%b' "${plain#*\\n}" | sed 's/,/ | 7 | /; s/.*/| & |/')
    reads_alike "| threads | ms | ops/s |\n|---:|:-:|---|\n$rows"
    reads_alike "| a | b | c |\n|-|-|-|\n$rows" --threads-column 1 --throughput-column c
    reads_alike "# Results\n\nOn 8 of 16 cores:\n\n\`\`\`md\nthreads | ms | ops\n$rows\n\`\`\`\nDone.\n"
    reads_alike "\`\`\`csv\n$plain\`\`\`\n"
}

test_markdown_emphasis_is_passed_over() {
    local rows
    rows=$(printf '%b' "${plain#*\\n}" | sed 's/,/ | 7 | /; s/1990/**&**/; s/^16/_&_/; s/.*/| & |/')
    reads_alike "| **threads** | ms | \`ops/s\` |\n|-|-|-|\n$rows\n| **Total** | 35 | **6332.75** |"
}

test_a_total_is_no_measurement() {
    reads_alike "run,threads,ops\n$(printf '%b' "${plain#*\\n}" | sed 's/^/a,/')\nTotal,31,6332.75"
}

test_several_series_are_pointed_out() {
    local fast='1 100\n2 190\n4 340\n8 520\n' slow='1 60\n2 100\n4 150\n8 160\n' series
    for series in "$fast\n\n$slow" "# fast\n$fast# slow\n$slow" "n ops\n${fast}n ops\n$slow" \
        "pool threads ops\n$(printf '%b' "$fast" | sed 's/^/a /')\n$(printf '%b' "$slow" | sed 's/^/b /')"; do
        save "$series"
        expect_json '.points == 8 and (.note | test("^Several series") and (test("quiet") | not))' \
            fit runs.csv
    done
    save "$fast\n1 103\n2 185\n4 349\n8 510\n16 560\n32 400\n"
    expect_json '.note == null' fit runs.csv
}

test_given_one_column_it_asks_for_the_other() {
    local rows="a,b,c\n1,2,3\n"
    refuses '; choose with --throughput-column' "$rows" --threads-column a
    refuses '; choose with --threads-column' "$rows" --throughput-column c
    ! grep -q -- --throughput-column errors || fail "it asks for what it was given"
    refuses '; choose with --threads-column and --throughput-column' "$rows"
    refuses 'same column' "$rows" --threads-column a --throughput-column 1
    reads_alike "ops,done\n${plain#*\\n}" --threads-column ops
}

test_doubt_is_never_settled_by_a_guess() {
    local grouped='1;1.000\n2;1.900\n4;3.400\n8;5.100\n'
    refuses "line 1: '1.000' could be thousands" "$grouped"
    expect_json '.throughput_1 > 900' fit runs.csv --decimal comma
    expect_json '.throughput_1 < 2' fit runs.csv --decimal point
    refuses 'either column' '20,1\n38,2\n70,4\n99,8\n'
    refuses 'several columns' 'threads,a,b\n1,2,3\n'
    refuses 'several columns' 'n,cpu,throughput\n1,2,3\n'
    refuses 'no rows of numbers' "${plain//,/_}"
}

test_times_are_not_taken_for_throughput() {
    local name
    for name in seconds runtime ns/op mean_us 'mean (µs)' ms/sample 'ops/s per thread'; do
        refuses 'does not look like a throughput' "${plain/throughput/$name}"
    done
    save '1,100\n2,55\n4,32\n8,21\n16,19\n'
    expect_json '.note | test("not times")' fit runs.csv
}

test_a_bad_line_is_named() {
    local rows=${plain#*\\n}
    refuses "line 2: the throughput in column 2 ('throughput') must be a number, not 'n/a'" \
        "${plain/400.5/n/a}"
    refuses 'line 1: the throughput' "${rows/400.5/}"
    refuses 'line 4 has 3 values' "${plain/1310/1,310}"
    refuses 'line 3: a quotation mark' "${plain/752/\"752}"
    refuses 'line 5: the threads' 'threads,throughput,note\r\n1,5,"two\r\nlines"\r\n\r\n2.5,9,\r\n'
    refuses 'line 3: the throughput' "${plain/752/-752}"
    refuses 'line 2: the throughput' '1;1,5\n2;2.5\n'
    refuses "no column 'ops'" "$plain" --throughput-column ops
}

test_a_number_split_by_its_comma_is_not_read_in_part() {
    refuses 'line 3 has 3 values, but line 2 has 2' 'threads,throughput,note\n1,950\n2,1,900\n'
    refuses 'line 3 has 4 values, but line 2 has 3' 'threads,throughput,note\n1,950,\n2,1,900,\n'
    refuses 'line 2 has 4 values, but line 3 has 3' 'threads,ops,ms,note\n1,400,5,7\n2,752,8\n'
    reads_alike 'threads,ops,ms,note\n1,400.5,7\n2,752,8,warm\n4,1310.25,9\n8,1880,9\n16,1990,9\n'
    reads_alike 'threads,ops,ms\n1,400.5,7\n2,752,\n4,1310.25,9\n8,1880,9\n16,1990,9\n'
}

test_files_that_are_refused() {
    refuses 'save it as CSV in UTF-8' '\xFF\xFE1\0,\0'
    expect_refusal 'No such file' fit absent.csv
    expect_refusal 'Is a directory' fit .
    refuses 'overwrite' "$plain" -o ./runs.csv
    truncate -s 10G huge.csv
    expect_refusal 'limit of 1 MB' fit huge.csv
    # shellcheck disable=SC2046
    recovers 9 0.01 1e-6 $(seq 10000)
    echo 1,9 >>runs.csv
    expect_refusal 'limit is 10,000' fit runs.csv --threads-column 1
}

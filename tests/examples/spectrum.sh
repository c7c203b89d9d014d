# shellcheck shell=bash
# Tests of the program $SPECTRUM, with the definition of the transform as the judge.

# shellcheck source=tests/examples/background.sh
source "$(dirname "${BASH_SOURCE[0]}")/background.sh"

test_matches_the_definition() {
    for side in 1 2 7 24; do
        awk -v n=$side 'BEGIN { srand(n); while (i++ < n * n) print rand() - 0.5 }' >input
        xargs -n $side <input | sed 's/$/\r/' | "$SPECTRUM" $side >output
        awk -v n=$side '
            NR == FNR { input[NR - 1] = $1; next }
            {
                k = FNR - 1
                for (i = 0; i < n * n; i++) {
                    angle = -2 * atan2(0, -1) * (int(k / n) * int(i / n) + k % n * (i % n)) / n
                    real[k] += input[i] * cos(angle)
                    imaginary[k] += input[i] * sin(angle)
                }
                right += (real[k] - $1) ^ 2 + (imaginary[k] - $2) ^ 2 < 1e-18
            }
            END { exit !(right == n * n && FNR == right) }' input output
    done
}

test_reports_what_goes_wrong() {
    expect_exit 2 "spectrum: usage: spectrum SIDE, from 1 to 8192" "$SPECTRUM" 8193
    expect_exit 1 "spectrum: there are 3 numbers, not 4" "$SPECTRUM" 2 <<<"1 2 3"
    expect_exit 1 "spectrum: there are too many numbers" "$SPECTRUM" 1 <<<"1 2"
    expect_exit 1 "spectrum: '1,5' is not a number" "$SPECTRUM" 1 <<<"1,5"
    expect_exit 1 "spectrum: cannot read the input: Is a directory" "$SPECTRUM" 1 <.
    expect_exit 1 "spectrum: cannot write the output: No space left on device" \
        "$SPECTRUM" 1 <<<1 >/dev/full
}

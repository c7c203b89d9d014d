# shellcheck shell=bash
# shellcheck source=tests/cli/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

page=$'é\xFF\e[2J\xC2\x9B\n.html'

test_json_is_utf_8_whatever_the_path() {
    expect_text '"é\ufffd\u001B[2J\u009b\n.html"' view --no-open -o "$page" --json
    test -s "$page"
}

test_a_path_cannot_command_the_terminal() {
    printf '1,100\n2,188\n4,327\n8,471\n' >runs.csv
    expect_text 'Wrote é??[2J??.html.' fit runs.csv -o "$page"
    expect_text 'Wrote é??[2J??.html.' view --no-open -o "$page"
    mkdir "folder$page"
    TMPDIR=folder$page expect_text 'Wrote folderé??[2J??.html/' view --no-open
}

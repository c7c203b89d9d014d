# shellcheck shell=bash
# The manual is true of the product, and each check of that fails when it should.
# shellcheck source=tests/support/install.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/install.sh"

manual=("$SOURCE_DIR"/*.md "$SOURCE_DIR"/docs/*.md)

# check CHECK PAGE...
check() {
    python3 -B "$SOURCE_DIR/tests/docs/$1.py" "${@:2}"
}

# expect_failure CAUSE COMMAND...
expect_failure() {
    if "${@:2}" >output 2>&1; then fail "it passed, in spite of: $1"; fi
    grep -qF -- "$1" output || fail "no '$1' in: $(cat output)"
}

# expect_block_fails CHECK CAUSE TAG LINE...
expect_block_fails() {
    printf '%s\n' '# Title' "\`\`\`$3" "${@:4}" '```' >page.md
    expect_failure "$2" check "$1" page.md
}

test_snippets_do_what_the_text_says() {
    check snippets "${manual[@]}"
}

test_no_bad_snippet_escapes() {
    expect_block_fails snippets page.md:3: c 'int main(void) { return undeclared; }'
    expect_block_fails snippets 'status 3' cpp 'int main() { return 3; }'
    expect_block_fails snippets "does not print '1'" c 'int main(void) {} /* prints 1 */'
    expect_block_fails snippets '#include "title.statements"' c 'bobbin_pause(pool);'
    expect_block_fails snippets bobbin_config_error c 'config.max_threads = 0;'
    expect_block_fails snippets 'tag it' '' 'bobbin_pause(pool);'
}

test_commands_succeed() {
    check commands "${manual[@]}"
    expect_block_fails commands 'status 2' sh 'bobbin sim --no-such-option'
}

test_links_resolve() {
    check links "${manual[@]}" "$SOURCE_DIR"/tests/{,*/}*.md "$BUILD_DIR/docs/reference.md"
    echo '[gone](gone.md)' >page.md
    expect_failure 'no file' check links page.md
    printf '# Here\n[there](#there)\n' >page.md
    expect_failure 'no heading' check links page.md
}

# expect_edit_noticed CAUSE FILE SED_SCRIPT
expect_edit_noticed() {
    cp -r "$SOURCE_DIR"/{docs,include} .
    sed -i "$3" "$2"
    PYTHONPATH=$SOURCE_DIR/scripts expect_failure "$1" python3 -B -m reference . generated
}

test_a_missing_comment_is_noticed() {
    local header=include/bobbin/pool.h
    expect_edit_noticed 'comment in the reference: bobbin_resume' $header '/Ends a pause/d'
    expect_edit_noticed bobbin_new $header '/ bobbin_resume(/a BOBBIN_API void bobbin_new(void);'
    expect_edit_noticed bobbin_config.extra $header '/size_t ncpus;/a \    int extra;'
    expect_edit_noticed BOBBIN_EXTRA $header '/BOBBIN_FIFO,/a \    BOBBIN_EXTRA,'
}

test_man_pages_are_well_formed() {
    local pages
    mapfile -t pages < <(grep -L '^\.so ' "$BUILD_DIR"/docs/man/*/*)
    [[ ${pages[*]} == *bobbin.1*bobbin_task.3* ]] || fail "pages are missing: ${pages[*]}"
    mandoc -Tlint -Wwarning "${pages[@]}"
}

test_the_installed_manual_has_every_exported_call() {
    install_library >/dev/null
    local name names
    names=$(nm -D --defined-only "$LIBRARY" | awk -F '[ @]' '$3 ~ /^bobbin_.*[a-z]$/ { print $3 }')
    [[ $names == *bobbin_submit* ]] || fail "nm lists no bobbin_submit"
    for name in $names; do
        grep -q "^\.SS $name$" "$(man -M "$PWD/prefix/$MAN_DIR" -w 3 "$name")" ||
            fail "man $name does not describe it"
        grep -qx "### $name" prefix/share/doc/bobbin/reference.md || fail "the reference lacks $name"
    done
}

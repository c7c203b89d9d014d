# shellcheck shell=bash
# What the DLL takes and gives.

test_the_dll_needs_only_windows() {
    "$OBJDUMP" -p "$DLL" | awk '/DLL Name:/ { print tolower($3) }' >needed
    grep -qx kernel32.dll needed
    if grep -vxE '(kernel32|msvcrt|api-ms-win-.*)\.dll' needed; then fail "it needs those"; fi
}

test_the_dll_exports_every_call_and_no_data() {
    "$OBJDUMP" -p "$DLL" | sed -n '/Name Pointer\] Table/,/^$/s/.*[0-9]\] \(\w*\)$/\1/p' | sort >exported
    cat "$SOURCE_DIR"/include/bobbin/*.h | tr '\n' ' ' |
        grep -oE 'BOBBIN_(API|INLINE) +[a-z_][a-z0-9_ *]*\(' | grep -oE '\w+\($' | tr -d '(' |
        sort -u >declared
    grep -qx bobbin_fork declared
    diff declared exported
}

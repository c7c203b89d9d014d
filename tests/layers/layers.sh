# shellcheck shell=bash

# Two layers, and in the higher one two modules. Calls and includes go down.
make_tree() {
    mkdir -p code/low code/high
    echo 'void base(void);' >code/low/base.h
    echo 'void base(void) {}' >code/low/base.c
    echo 'void one(void);' >code/high/one.h
    printf '#include "low/base.h"\nvoid one(void) { base(); }\n' >code/high/one.c
    printf '#include "high/one.h"\nvoid two(void) { one(); }\n' >code/high/two.c
    check
}

check() {
    python3 "$LAYERS" code low high --compiler 'gcc -Icode'
}

# expect_faults TEXT...
expect_faults() {
    ! check 2>errors || fail "the check passes"
    local text
    for text; do
        grep -qF -- "$text" errors || fail "no '$text' in: $(cat errors)"
    done
}

test_a_cycle_within_a_layer_fails() {
    make_tree
    echo 'void two(void); void back(void) { two(); }' >>code/high/one.c
    expect_faults 'code/high/one.c: back calls two' 'code/high/two.c: two calls one'
}

test_a_cycle_through_a_table_of_functions_fails() {
    make_tree
    echo 'void two(void); void (*const table[])(void) = {two};' >>code/low/base.c
    expect_faults 'table calls two' 'two calls one' 'one calls base'
}

test_an_inline_function_belongs_to_its_header() {
    make_tree
    echo 'static inline __attribute__((always_inline)) void quick(void) { one(); }' \
        >code/high/two.h
    printf '#include "high/one.h"\n#include "high/two.h"\nvoid back(void) { quick(); }\n' \
        >>code/high/one.c
    expect_faults 'code/high/one.c: back calls quick' 'a cycle'
}

test_an_upward_include_fails() {
    make_tree
    echo '#include "../high/one.h"' >>code/low/base.h
    expect_faults 'code/low/base.h includes code/high/one.h'
}

test_a_file_in_no_layer_fails() {
    make_tree
    touch code/stray.h
    expect_faults 'code/stray.h is in no layer'
}

test_code_that_does_not_compile_fails() {
    make_tree
    echo 'not C' >>code/low/base.c
    expect_faults 'code/low/base.c'
}

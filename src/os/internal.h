/* How the library's files share functions, and keep data apart. */
#ifndef BOBBIN_OS_INTERNAL_H
#define BOBBIN_OS_INTERNAL_H

#include "os/compiler.h"

/* The library is built as one translation unit, in which INTERNAL is `static`: calls inline across
 * files, and even the static archive holds no symbol but the public ones. Each file also compiles
 * alone, so that tests can replace or reach one. */
#ifdef BOBBIN_ONE_UNIT
#define INTERNAL static
#else
#define INTERNAL extern
/* Clang overlooks that a function which is also declared extern may use static ones. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wstatic-in-inline"
#endif
#endif

/* Two cache lines, because processors fetch them in pairs. */
#define LINE_SIZE 128
#define OWN_LINE _Alignas(LINE_SIZE)

#endif

/* What the tests are running on, for the few that do not apply everywhere. */
#ifndef TESTS_SUPPORT_PLATFORM_H
#define TESTS_SUPPORT_PLATFORM_H

#include "support/expect.h"

/* The build defines each of ON_PLAIN_POSIX, ON_WINDOWS, UNDER_EMULATOR, UNDER_ASAN and UNDER_TOOL
 * as 0 or 1. A tool is an emulator, a sanitizer or gcov: each slows a program, and has memory and
 * locks of its own. */

#define NEEDS_LINUX(feature) SKIP_IF(ON_PLAIN_POSIX || ON_WINDOWS, "this platform has no " feature)
#define NEEDS_THREAD_EXIT() SKIP_IF(ON_WINDOWS, "on Windows a task must not end its thread")

#endif

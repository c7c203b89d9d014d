/* What Windows does without, just as POSIX does. */
#ifdef _MSC_VER
#pragma warning(disable : 4068) /* for GCC's pragmas */
#endif

// NOLINTBEGIN(bugprone-suspicious-include)
#include "os/posix/door.c"
#include "os/posix/run.c"
// NOLINTEND(bugprone-suspicious-include)

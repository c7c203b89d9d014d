/* What os.h leaves to the platform. */
#ifndef BOBBIN_OS_WINDOWS_TYPES_H
#define BOBBIN_OS_WINDOWS_TYPES_H

typedef void *os_thread; /* its handle */

#define OS_PATH_SEPARATORS "/\\"
/* A file or a notifier is a handle, not a descriptor. Windows keeps those within an int. */
#define OS_HAS_HANDLES true
/* os_nap can take a whole clock tick, however little it is asked for. */
#define OS_NAPS_ARE_BRIEF false

#endif

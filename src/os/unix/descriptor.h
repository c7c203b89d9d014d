/* For the files of this folder that open descriptors. */
#ifndef BOBBIN_OS_UNIX_DESCRIPTOR_H
#define BOBBIN_OS_UNIX_DESCRIPTOR_H

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* The program may have closed its standard streams, and still print to them. It passes -1 on. */
static inline int file_avoid_standard_streams(int file)
{
    if (file < 0 || file > STDERR_FILENO)
        return file;
    int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int error = errno;
    close(file);
    errno = error;
    return moved;
}

#endif

/* A descriptor that is readable or not: a FIFO that holds one byte or none. Unlike a pipe, it can
 * be both ends at once. POSIX leaves that to the system, and Linux, macOS and the BSDs allow it. */
#include "os/os.h"

#include "os/unix/cancellation.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIFO_NAME "/notifier"

/* `path` is a template for a private folder, and has room for FIFO_NAME after it. */
static int notifier_open_nameless(char *path)
{
    if (!mkdtemp(path))
        return -1;
    char *folder_end = path + strlen(path);
    memcpy(folder_end, FIFO_NAME, sizeof FIFO_NAME);
    bool made = mkfifo(path, S_IRUSR | S_IWUSR) == 0;
    int notifier = made ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;

    int error = errno;
    unlink(path);
    *folder_end = '\0';
    rmdir(path);
    errno = error;
    return notifier;
}

int os_notifier_open(void)
{
    const char *parent = os_trusted_setting("TMPDIR");
    char path[PATH_MAX];
    int length =
        snprintf(path, sizeof path, "%s/bobbin-XXXXXX", parent && *parent ? parent : "/tmp");
    if (length < 0 || (size_t)length + sizeof FIFO_NAME > sizeof path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    int cancel_state = cancellation_suspend();
    int notifier = notifier_open_nameless(path);
    cancellation_restore(cancel_state);
    return notifier;
}

void os_notifier_set(int notifier, bool readable)
{
    char byte = 0;
    int cancel_state = cancellation_suspend();
    /* Neither call waits, and the state is known, so neither fails. */
    ssize_t moved = readable ? write(notifier, &byte, 1) : read(notifier, &byte, 1);
    (void)moved;
    cancellation_restore(cancel_state);
}

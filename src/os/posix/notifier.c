/* A descriptor that is readable or not: a socket that is connected to itself, and holds a datagram
 * or none. A pipe would be two descriptors, and libuv refuses to watch a FIFO on macOS. */
#include "os/os.h"

#include "os/unix/cancellation.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define SOCKET_NAME "/s"

/* macOS cannot set the flag in the same call. */
static int datagram_socket_open(void)
{
#ifdef SOCK_CLOEXEC
    return socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
#else
    int notifier = socket(AF_UNIX, SOCK_DGRAM, 0);
    if (notifier >= 0)
        fcntl(notifier, F_SETFD, FD_CLOEXEC);
    return notifier;
#endif
}

/* Writes a template for mkdtemp. False unless that leaves room for SOCKET_NAME. */
static bool address_start_in(struct sockaddr_un *address, const char *parent)
{
    size_t room = sizeof address->sun_path - strlen(SOCKET_NAME);
    return (size_t)snprintf(address->sun_path, room, "%s/bobbin-XXXXXX", parent) < room;
}

/* That takes a name, which it has for a moment, in a folder that no other user can enter. Returns
 * an errno, or 0. */
static int connect_to_itself(int notifier)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *parent = os_trusted_setting("TMPDIR");
    if (!parent || *parent == '\0' || !address_start_in(&address, parent))
        address_start_in(&address, "/tmp");
    if (!mkdtemp(address.sun_path))
        return errno;
    char *folder_end = address.sun_path + strlen(address.sun_path);
    memcpy(folder_end, SOCKET_NAME, sizeof SOCKET_NAME);
    bool connected = bind(notifier, (struct sockaddr *)&address, sizeof address) == 0 &&
                     connect(notifier, (struct sockaddr *)&address, sizeof address) == 0;
    int error = connected ? 0 : errno;
    unlink(address.sun_path);
    *folder_end = '\0';
    rmdir(address.sun_path);
    return error;
}

int os_notifier_open(void)
{
    int notifier = datagram_socket_open();
    if (notifier < 0)
        return -1;
    int cancel_state = cancellation_suspend();
    int error = fcntl(notifier, F_SETFL, O_NONBLOCK) == 0 ? connect_to_itself(notifier) : errno;
    if (error != 0) {
        close(notifier);
        errno = error;
    }
    cancellation_restore(cancel_state);
    return error == 0 ? notifier : -1;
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

/* The door, on Linux: a Unix socket in the abstract namespace. That has no file to leave behind,
 * however the process ends, and no permissions, so each caller's user is checked. */
#include "os/os.h"

#include "os/unix/at_fork.h"
#include "os/unix/cancellation.h"
#include "os/unix/descriptor.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#define PAUSE_AFTER_FAILURE BOBBIN_MS(100)

enum {
    DOOR_BACKLOG = 16
};

static ATOMIC(int) door_socket = -1;
static ATOMIC(int) door_interruption = -1; /* a notifier */

static void door_close_descriptor(ATOMIC(int) * descriptor)
{
    int file = exchange_relaxed(descriptor, -1);
    if (file >= 0)
        close(file);
}

/* Also in the child of a fork(), which would otherwise keep its parent's name in use. */
void os_door_close(void)
{
    int saved_errno = errno;
    int cancel_state = cancellation_suspend();
    door_close_descriptor(&door_socket);
    door_close_descriptor(&door_interruption);
    cancellation_restore(cancel_state);
    errno = saved_errno;
}

/* The time keeps the name apart from that of the same number in another PID namespace. */
static bool door_listen(int door, const char *name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int length = snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s%d-%lld", name,
                          (int)getpid(), (long long)os_stopwatch());
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
    return bind(door, (const struct sockaddr *)&address, size) == 0 &&
           listen(door, DOOR_BACKLOG) == 0;
}

bool os_door_open(const char *name)
{
    static ATOMIC(bool) closes_in_child;
    if (!at_fork_once(&closes_in_child, os_door_close)) {
        errno = ENOMEM;
        return false;
    }
    int cancel_state = cancellation_suspend();
    int door =
        file_avoid_standard_streams(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    store_relaxed(&door_socket, door);
    int interruption = door >= 0 ? file_avoid_standard_streams(os_notifier_open()) : -1;
    store_relaxed(&door_interruption, interruption);
    cancellation_restore(cancel_state);
    if (interruption >= 0 && door_listen(door, name))
        return true;
    os_door_close();
    return false;
}

void os_door_interrupt(void)
{
    os_notifier_set(load_relaxed(&door_interruption), true);
}

/* False at the deadline, or once interrupted. */
static bool door_await(int file, short events, int64_t deadline)
{
    struct pollfd watched[] = {{.fd = file, .events = events},
                               {.fd = load_relaxed(&door_interruption), .events = POLLIN}};
    int ready = 0;
    do {
        int64_t left = deadline - os_now();
        if (left <= 0)
            return false;
        ready = poll(watched, 2, deadline == BOBBIN_FOREVER ? -1 : (int)(left / BOBBIN_MS(1)) + 1);
    } while (ready < 0 && errno == EINTR);
    /* The program may have closed descriptors that were not its own, and this must not spin. */
    if (ready < 0 || (watched[1].revents & POLLNVAL))
        os_nap(PAUSE_AFTER_FAILURE);
    return ready > 0 && watched[1].revents == 0;
}

static bool caller_is_same_user(int caller)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(caller, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

int os_door_accept(int64_t deadline)
{
    int door = load_relaxed(&door_socket);
    if (!door_await(door, POLLIN, deadline))
        return -1;
    int caller =
        file_avoid_standard_streams(accept4(door, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (caller >= 0 && caller_is_same_user(caller))
        return caller;
    if (caller >= 0)
        os_door_hang_up(caller);
    else
        os_nap(PAUSE_AFTER_FAILURE);
    return -1;
}

size_t os_door_receive(int caller, char *bytes, size_t size, int *file, int64_t deadline)
{
    /* Room for exactly one descriptor: the kernel closes any more. */
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct iovec part = {.iov_len = size};
    part.iov_base = bytes;
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = CMSG_LEN(sizeof(int))};
    ssize_t received =
        door_await(caller, POLLIN, deadline) ? recvmsg(caller, &message, MSG_CMSG_CLOEXEC) : -1;
    struct cmsghdr *header = received >= 0 ? CMSG_FIRSTHDR(&message) : NULL;
    *file = -1;
    if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS) {
        memcpy(file, CMSG_DATA(header), sizeof *file);
        *file = file_avoid_standard_streams(*file);
    }
    return received > 0 ? (size_t)received : 0;
}

void os_door_send(int caller, const char *bytes, size_t size, int64_t deadline)
{
    while (size > 0 && door_await(caller, POLLOUT, deadline)) {
        ssize_t sent = send(caller, bytes, size, MSG_NOSIGNAL);
        if (sent < 0)
            return;
        bytes += sent;
        size -= (size_t)sent;
    }
}

void os_door_hang_up(int caller)
{
    /* Closing would not end it while a forked child has a copy of the descriptor. */
    shutdown(caller, SHUT_RDWR);
    close(caller);
}

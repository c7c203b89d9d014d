/* Writing a file that the user has named. Whatever it turns out to be, a failure is an error and
 * never a signal. */
#include "os/os.h"

#include "os/unix/cancellation.h"
#include "os/unix/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static bool file_opens_with(const char *path, const char *opening, size_t size)
{
    char bytes[OS_LONGEST_OPENING];
    int file = size > 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    bool matches =
        read(file, bytes, sizeof bytes) >= (ssize_t)size && memcmp(bytes, opening, size) == 0;
    close(file);
    return matches;
}

/* fcntl's locks would not keep out this process, and any close of the file would drop them. A file
 * system that has no locks goes without, as does a device. */
static int file_prepare(int file, const char *path, const char *opening_to_keep, size_t size)
{
    struct stat facts;
    if (fstat(file, &facts) != 0)
        return errno;
#ifdef F_SETNOSIGPIPE
    /* macOS sends SIGPIPE to the process, so blocking it in the writer is not enough. */
    fcntl(file, F_SETNOSIGPIPE, 1);
#endif
    bool exclusive = S_ISREG(facts.st_mode) || S_ISFIFO(facts.st_mode);
    if (exclusive && flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return EBUSY;
    if (!S_ISREG(facts.st_mode))
        return 0;
    return file_opens_with(path, opening_to_keep, size) ? EBUSY : os_file_empty(file);
}

int os_file_create(const char *path, const char *opening_to_keep, size_t size)
{
    int cancel_state = cancellation_suspend();
    int file =
        file_avoid_standard_streams(open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666));
    int error = file >= 0 ? file_prepare(file, path, opening_to_keep, size) : 0;
    if (error != 0) {
        close(file);
        file = -1;
        errno = error;
    }
    cancellation_restore(cancel_state);
    return file;
}

bool os_file_is_regular(int file)
{
    struct stat facts;
    return fstat(file, &facts) == 0 && S_ISREG(facts.st_mode);
}

int os_file_seek(int file, uint64_t offset)
{
    return lseek(file, (off_t)offset, SEEK_SET) >= 0 ? 0 : errno;
}

int os_file_empty(int file)
{
    return ftruncate(file, 0) == 0 ? os_file_seek(file, 0) : errno;
}

/* Trying would raise SIGXFSZ, which some systems send to any thread. */
static bool file_would_pass_limit(int file, size_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
           os_file_is_regular(file) &&
           (uint64_t)lseek(file, 0, SEEK_CUR) + size > (uint64_t)limit.rlim_cur;
}

static int file_write_all(int file, const char *bytes, size_t size)
{
    if (file_would_pass_limit(file, size))
        return EFBIG;
    while (size > 0) {
        ssize_t written = write(file, bytes, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return errno;
        bytes += written;
        size -= (size_t)written;
    }
    return 0;
}

static bool sigpipe_is_pending(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE) == 1;
}

/* Takes back the SIGPIPE that a closed pipe raises, but not one that was already the program's. */
int os_file_write(int file, const char *bytes, size_t size)
{
    sigset_t sigpipe;
    sigset_t saved;
    sigemptyset(&sigpipe);
    sigaddset(&sigpipe, SIGPIPE);
    int cancel_state = cancellation_suspend();
    pthread_sigmask(SIG_BLOCK, &sigpipe, &saved);

    bool was_pending = sigpipe_is_pending();
    int error = file_write_all(file, bytes, size);
    if (error == EPIPE && !was_pending && sigpipe_is_pending())
        sigwait(&sigpipe, &(int){0});

    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    cancellation_restore(cancel_state);
    return error;
}

int os_file_close(int file)
{
    int cancel_state = cancellation_suspend();
    /* Closing would leave it locked while a forked child has a copy of the descriptor. */
    flock(file, LOCK_UN);
    int error = close(file) == 0 || errno == EINTR ? 0 : errno;
    cancellation_restore(cancel_state);
    return error;
}

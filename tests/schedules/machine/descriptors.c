/* Notifiers, and files that keep nothing. */
#include "machine/machine.h"

#include "os/os.h"

#include <errno.h>
#include <string.h>

enum {
    MOST_DESCRIPTORS = 256
};

typedef enum {
    CLOSED,
    OPEN_FILE,
    QUIET_NOTIFIER,
    READABLE_NOTIFIER
} descriptor_state;

static descriptor_state descriptors[MOST_DESCRIPTORS];
static bool is_regular[MOST_DESCRIPTORS];

static int open_descriptor(descriptor_state state)
{
    if (machine_refuses(DESCRIPTORS)) {
        errno = EMFILE;
        return -1;
    }
    int number = 0;
    while (descriptors[number] != CLOSED)
        EXPECT(++number < MOST_DESCRIPTORS);
    descriptors[number] = state;
    return number;
}

static descriptor_state *in_use(int number)
{
    scheduler_step(STEP_ACT);
    EXPECT(number >= 0 && number < MOST_DESCRIPTORS && descriptors[number] != CLOSED);
    return &descriptors[number];
}

void descriptors_expect_closed(void)
{
    for (int number = 0; number < MOST_DESCRIPTORS; number++)
        EXPECT_EQ(descriptors[number], CLOSED);
}

int os_notifier_open(void)
{
    return open_descriptor(QUIET_NOTIFIER);
}

void os_notifier_set(int notifier, bool readable)
{
    descriptor_state *state = in_use(notifier);
    EXPECT_EQ(*state, readable ? QUIET_NOTIFIER : READABLE_NOTIFIER);
    *state = readable ? READABLE_NOTIFIER : QUIET_NOTIFIER;
}

bool notifier_is_readable(int notifier)
{
    return *in_use(notifier) == READABLE_NOTIFIER;
}

bool os_file_is_regular(int file)
{
    EXPECT_EQ(*in_use(file), OPEN_FILE);
    return is_regular[file];
}

int os_file_seek(int file, uint64_t offset)
{
    (void)offset;
    return os_file_empty(file);
}

int os_file_empty(int file)
{
    return os_file_is_regular(file) ? 0 : ESPIPE;
}

uint64_t os_run_id(const char *name, const char *value)
{
    (void)name;
    (void)value;
    return 0;
}

int os_file_create(const char *path, const char *opening_to_keep, size_t size)
{
    memory_check(opening_to_keep, size);
    memory_check(path, 1);
    int file = open_descriptor(OPEN_FILE);
    if (file >= 0)
        is_regular[file] = strcmp(path, REGULAR_FILE) == 0;
    return file;
}

int os_file_write(int file, const char *bytes, size_t size)
{
    EXPECT_EQ(*in_use(file), OPEN_FILE);
    memory_check(bytes, size);
    return machine_refuses(DISK_SPACE) ? ENOSPC : 0;
}

int os_file_close(int file)
{
    bool is_file = *in_use(file) == OPEN_FILE;
    descriptors[file] = CLOSED;
    return is_file && machine_refuses(DISK_SPACE) ? ENOSPC : 0;
}

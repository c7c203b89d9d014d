/* The parts of src/os/ that have no bearing on ordering: a machine with two CPUs, on which
 * every file is /dev/null. */
#include "models/model.h"

#include <errno.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

unsigned bobbin_cpu_count(void)
{
    return 2;
}

/* On one, workers never spin. */
unsigned os_attributes_cpus(const struct os_attributes *attributes)
{
    return checker_choose(4) == 0 ? 1 : 2;
}

struct os_attributes *os_attributes_capture(const bobbin_config *config)
{
    return os_allocate(1);
}

void os_attributes_free(struct os_attributes *attributes)
{
    os_free(attributes);
}

size_t os_attributes_stack_size(const struct os_attributes *attributes)
{
    return OS_DEFAULT_STACK_SIZE;
}

void os_attributes_adopt(const struct os_attributes *attributes, bool timer_thread)
{
}

bool os_cpu_exists(int cpu)
{
    return cpu == 0 || cpu == 1;
}

void os_name_thread(const char *name, const char *suffix)
{
}

void os_thread_exit(void)
{
    abort();
}

int os_notifier_open(void)
{
    errno = ENOSYS;
    return -1;
}

void os_notifier_set(int notifier, bool readable)
{
}

uint64_t os_run_id(const char *name, const char *value)
{
    return 0;
}

bool os_file_is_regular(int file)
{
    return false;
}

int os_file_seek(int file, uint64_t offset)
{
    return ESPIPE;
}

int os_file_empty(int file)
{
    return ESPIPE;
}

int os_file_create(const char *path, const char *opening_to_keep, size_t size)
{
    return 0;
}

int os_file_write(int file, const char *bytes, size_t size)
{
    return 0;
}

int os_file_close(int file)
{
    return 0;
}

struct os_usage os_thread_usage(void)
{
    return (struct os_usage){0};
}

uint32_t os_thread_number(void)
{
    return 0;
}

bool os_watch_forks(void)
{
    return true;
}

// NOLINTEND(misc-unused-parameters)

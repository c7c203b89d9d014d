/* Which run a process belongs to, on Linux. */
#include "os/os.h"

#include "os/unix/cancellation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PID_BITS = 22,
    /* Fields of /proc/PID/stat, counted from 1. */
    STAT_COMMAND = 2,
    STAT_PARENT = 4,
    STAT_START_TIME = 22
};

/* NULL if it cannot be read. */
static FILE *open_process_file(uint64_t pid, const char *name)
{
    char path[48];
    (void)snprintf(path, sizeof path, "/proc/%llu/%s", (unsigned long long)pid, name);
    return fopen(path, "re");
}

/* 0 if it cannot be read. The command's name may hold anything, but ends at the last ')'. */
static uint64_t process_stat(uint64_t pid, int field)
{
    char line[512] = "";
    FILE *file = open_process_file(pid, "stat");
    if (!file)
        return 0;
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    (void)fclose(file);
    const char *at = strrchr(line, ')');
    for (int passed = STAT_COMMAND; at && passed < field; passed++)
        at = strchr(at + 1, ' ');
    return at ? strtoull(at, NULL, 10) : 0;
}

static bool process_started_with(uint64_t pid, const char *name, const char *value)
{
    FILE *file = open_process_file(pid, "environ");
    if (!file)
        return false;
    const size_t length = strlen(name);
    char *setting = NULL;
    size_t capacity = 0;
    bool found = false;
    while (!found && getdelim(&setting, &capacity, '\0', file) > 0)
        found = strncmp(setting, name, length) == 0 && setting[length] == '=' &&
                strcmp(setting + length + 1, value) == 0;
    free(setting);
    (void)fclose(file);
    return found;
}

uint64_t os_run_id(const char *name, const char *value)
{
    int cancel_state = cancellation_suspend();
    uint64_t first = (uint64_t)getpid();
    for (uint64_t parent = process_stat(first, STAT_PARENT);
         parent != 0 && process_started_with(parent, name, value);
         parent = process_stat(first, STAT_PARENT))
        first = parent;
    uint64_t started = process_stat(first, STAT_START_TIME);
    cancellation_restore(cancel_state);
    return started != 0 ? started << PID_BITS | first : 0;
}

/* Finding a limit takes three steps:
 *
 * 1. /proc/self/cgroup names the process's group in the hierarchy that has the controller: a
 *    v1 hierarchy if one lists it, as on a hybrid system, and otherwise the v2 one.
 * 2. /proc/self/mountinfo says where that hierarchy is mounted, and which group each mount has at
 *    its top. A container often sees only a subtree.
 * 3. A limit binds every descendant, so each folder from the group up to the mount point counts. */
#include "os/linux/cgroup.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cgroup_search {
    const char *root;
    const char *controller;
    /* The limit, now that one more folder has been seen. */
    unsigned (*tighten)(unsigned limit, const char *folder, bool is_v1);
    char *group; /* Owned; NULL until step 1 has found it. */
    bool is_v1;
    unsigned limit; /* The tightest so far. */
};

/* Each points into a line of mountinfo. */
struct cgroup_mount {
    char *top; /* The group that appears at the mount point. */
    char *point;
    char *type;
    char *options;
};

/* Paths go on the heap, because the caller's stack may be small. */
static FILE *cgroup_open(const char *folder, const char *name)
{
    char *path = NULL;
    if (asprintf(&path, "%s/%s", folder, name) < 0)
        return NULL;
    FILE *file = fopen(path, "re");
    free(path);
    return file;
}

/* Reads a file that consists of `count` positive integers. "max" and -1, the two ways to say that
 * there is no quota, fail as malformed text does. */
static bool cgroup_read_numbers(const char *folder, const char *name, long long *numbers, int count)
{
    FILE *file = cgroup_open(folder, name);
    if (!file)
        return false;
    char text[64];
    size_t length = fread(text, 1, sizeof text, file);
    (void)fclose(file);
    if (length == sizeof text)
        return false;
    text[length] = '\0';

    char *rest = text;
    for (int i = 0; i < count; i++) {
        errno = 0;
        numbers[i] = strtoll(rest, &rest, 10);
        if (errno != 0 || numbers[i] <= 0)
            return false;
    }
    return *rest == '\0' || strcmp(rest, "\n") == 0;
}

/* The lower of `limit` and the quota that one folder sets: so much CPU time in each period. */
static unsigned cgroup_tighten_quota(unsigned limit, const char *folder, bool is_v1)
{
    long long times[2];
    long long *quota = &times[0];
    long long *period = &times[1];
    bool found = is_v1 ? cgroup_read_numbers(folder, "cpu.cfs_quota_us", quota, 1) &&
                             cgroup_read_numbers(folder, "cpu.cfs_period_us", period, 1)
                       : cgroup_read_numbers(folder, "cpu.max", times, 2);
    if (!found)
        return limit;
    long long cpus = (*quota - 1) / *period + 1;
    return cpus < limit ? (unsigned)cpus : limit;
}

/* Counts a list such as "0-3,8". CGROUP_NO_LIMIT if it is malformed. */
static unsigned cgroup_count_cpus(char *list)
{
    unsigned long long count = 0;
    do {
        char *start = list;
        unsigned long long first = strtoull(start, &list, 10);
        unsigned long long last = *list == '-' ? strtoull(list + 1, &list, 10) : first;
        if (list == start || last < first || last >= INT_MAX)
            return CGROUP_NO_LIMIT;
        count += last - first + 1;
    } while (*list++ == ',');
    return list[-1] == '\n' && count < CGROUP_NO_LIMIT ? (unsigned)count : CGROUP_NO_LIMIT;
}

static unsigned cgroup_read_cpus(const char *folder, const char *name)
{
    FILE *file = cgroup_open(folder, name);
    if (!file)
        return CGROUP_NO_LIMIT;
    char *line = NULL;
    size_t capacity = 0;
    bool found = getline(&line, &capacity, file) > 0;
    unsigned count = found ? cgroup_count_cpus(line) : CGROUP_NO_LIMIT;
    free(line);
    (void)fclose(file);
    return count;
}

/* The nearest cpuset is the answer, as the kernel has already allowed for those above it. */
static unsigned cgroup_tighten_cpuset(unsigned limit, const char *folder, bool is_v1)
{
    const char *name = is_v1 ? "cpuset.effective_cpus" : "cpuset.cpus.effective";
    return limit == CGROUP_NO_LIMIT ? cgroup_read_cpus(folder, name) : limit;
}

/* Whether it is a whole item of a comma-separated list: "cpuacct" is not "cpu". */
static bool cgroup_lists(char *list, const char *controller)
{
    while (list) {
        if (strcmp(strsep(&list, ","), controller) == 0)
            return true;
    }
    return false;
}

/* Spells the top group "" in place of "/", so that every path is a series of "/name". */
static const char *cgroup_trim_top(const char *path)
{
    return strcmp(path, "/") == 0 ? "" : path;
}

/* What follows `ancestor` in `path`, or NULL if `path` is not at or under it. */
static const char *cgroup_after(const char *ancestor, const char *path)
{
    size_t length = strlen(ancestor);
    if (strncmp(path, ancestor, length) != 0 || (path[length] != '/' && path[length] != '\0'))
        return NULL;
    return path + length;
}

/* Undoes mountinfo's octal escapes, such as \040 for a space, in place. */
static void cgroup_unescape(char *text)
{
    char *out = text;
    while (*text) {
        if (text[0] == '\\' && strspn(text + 1, "01234567") >= 3) {
            *out++ = (char)((text[1] - '0') * 64 + (text[2] - '0') * 8 + (text[3] - '0'));
            text += 4;
        } else {
            *out++ = *text++;
        }
    }
    *out = '\0';
}

/* A line is "ID PARENT DEVICE TOP POINT FLAGS [TAG...] - TYPE SOURCE OPTIONS". */
static bool cgroup_parse_mount(char *line, struct cgroup_mount *mount)
{
    char *tail = strstr(line, " - ");
    if (!tail)
        return false;
    *tail = '\0';
    tail += strlen(" - ");

    for (int skipped = 0; skipped < 3; skipped++)
        strsep(&line, " ");
    mount->top = strsep(&line, " ");
    mount->point = strsep(&line, " ");
    mount->type = strsep(&tail, " ");
    strsep(&tail, " ");
    mount->options = tail;
    if (!mount->point || !mount->options)
        return false;
    cgroup_unescape(mount->top);
    cgroup_unescape(mount->point);
    return true;
}

/* The group's path from the mount point, or NULL if this mount does not show the group. */
static const char *cgroup_locate(const struct cgroup_search *search, struct cgroup_mount *mount)
{
    if (strcmp(mount->type, search->is_v1 ? "cgroup" : "cgroup2") != 0)
        return NULL;
    if (search->is_v1 && !cgroup_lists(mount->options, search->controller))
        return NULL;
    const char *path = cgroup_after(cgroup_trim_top(mount->top), cgroup_trim_top(search->group));
    /* A group outside the process's cgroup namespace is named by climbing out of it. */
    return path && !cgroup_after("/..", path) ? path : NULL;
}

/* Step 3. Returns the new limit. */
static unsigned cgroup_climb(const struct cgroup_search *search, const char *mount_point,
                             const char *path)
{
    unsigned limit = search->limit;
    char *folder = NULL;
    int length = asprintf(&folder, "%s%s%s", search->root, mount_point, path);
    if (length < 0)
        return limit;
    char *below_mount_point = folder + length - strlen(path);
    for (char *end = folder + length; end; end = strrchr(below_mount_point, '/')) {
        *end = '\0';
        limit = search->tighten(limit, folder, search->is_v1);
    }
    free(folder);
    return limit;
}

/* Step 2. Every mount of the hierarchy counts: one may show more ancestors than another, or be
 * hidden under a later one. */
static void cgroup_visit_mount(struct cgroup_search *search, char *line)
{
    struct cgroup_mount mount;
    if (!cgroup_parse_mount(line, &mount))
        return;
    const char *path = cgroup_locate(search, &mount);
    if (path)
        search->limit = cgroup_climb(search, mount.point, path);
}

/* Step 1. A line is "ID:CONTROLLERS:PATH", and v2 lists no controllers. */
static void cgroup_visit_membership(struct cgroup_search *search, char *line)
{
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    if (!line || line[0] != '/' || search->is_v1)
        return;
    bool is_v2 = controllers[0] == '\0';
    if (is_v2 || cgroup_lists(controllers, search->controller)) {
        free(search->group);
        search->group = strdup(line);
        search->is_v1 = !is_v2;
    }
}

static void cgroup_each_line(struct cgroup_search *search, const char *name,
                             void (*visit)(struct cgroup_search *search, char *line))
{
    FILE *file = cgroup_open(search->root, name);
    if (!file)
        return;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) {
        line[strcspn(line, "\n")] = '\0';
        visit(search, line);
    }
    free(line);
    (void)fclose(file);
}

static unsigned cgroup_find_limit(struct cgroup_search search)
{
    search.limit = CGROUP_NO_LIMIT;
    cgroup_each_line(&search, "proc/self/cgroup", cgroup_visit_membership);
    if (search.group)
        cgroup_each_line(&search, "proc/self/mountinfo", cgroup_visit_mount);
    free(search.group);
    return search.limit;
}

unsigned cgroup_cpu_limit(const char *root)
{
    return cgroup_find_limit((struct cgroup_search){root, "cpu", .tighten = cgroup_tighten_quota});
}

unsigned cgroup_cpuset_size(const char *root)
{
    unsigned size =
        cgroup_find_limit((struct cgroup_search){root, "cpuset", .tighten = cgroup_tighten_cpuset});
    /* Some libcs' own count is that of the caller's mask. */
    return size != CGROUP_NO_LIMIT ? size : cgroup_read_cpus(root, "sys/devices/system/cpu/online");
}

/* steps: runs shell commands on every CPU, each after the steps that it needs, as `make -k -j`
 * does.
 *
 *     steps < plan
 *
 * A line of the plan is `NAME [EARLIER_NAME...]: COMMAND`. A step that fails skips just those that
 * depend on it, and the exit status is then 1. Nothing runs unless the whole plan can be read. */
#include <bobbin/bobbin.h>

#include <err.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char SPACES[] = " \t\r\n";

struct step {
    const char *name, *command;
    bobbin_future *future;
    char line[];
};

static void *checked(void *memory)
{
    if (!memory)
        errx(2, "out of memory");
    return memory;
}

static void check(bobbin_status status)
{
    if (status != BOBBIN_OK)
        errx(2, "%s", bobbin_strerror(status));
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const struct step *)one)->name, ((const struct step *)other)->name);
}

static int run_step(void *step)
{
    // NOLINTNEXTLINE(cert-env33-c): a step is a shell command
    return system(((struct step *)step)->command);
}

static void report_step(void *step, bobbin_status status, int result)
{
    (void)result;
    if (status != BOBBIN_OK)
        warnx("%s %s", ((struct step *)step)->name,
              status == BOBBIN_SKIPPED ? "was skipped" : "failed");
}

/* Every step comes after `start`, as well as after those that it names. */
static void add_step(bobbin_pool *pool, bobbin_group *group, bobbin_future *start, void **steps,
                     const char *line)
{
    size_t size = strlen(line) + 1;
    struct step *step = checked(malloc(sizeof *step + size));
    char *colon = strchr(memcpy(step->line, line, size), ':');
    if (!colon || colon == step->line + strspn(line, SPACES))
        errx(2, "no `NAME:` in: %s", line);
    *colon = '\0';
    char *rest;
    step->command = colon + 1;
    step->name = strtok_r(step->line, SPACES, &rest);

    bobbin_future **after = (bobbin_future **)checked(calloc(size, sizeof(bobbin_future *)));
    bobbin_task task = {.run = run_step,
                        .arg = step,
                        .done = report_step,
                        .release = free,
                        .group = group,
                        .after = after};
    after[task.after_count++] = start;
    for (const char *name; (name = strtok_r(NULL, SPACES, &rest)) != NULL;) {
        struct step **earlier =
            (struct step **)tfind(&(struct step){.name = name}, steps, compare_names);
        if (!earlier)
            errx(2, "%s needs %s, which is no earlier step", step->name, name);
        after[task.after_count++] = (*earlier)->future;
    }
    if (*(struct step **)checked(tsearch(step, steps, compare_names)) != step)
        errx(2, "two steps are named %s", step->name);
    check(bobbin_submit(pool, &task, &step->future));
    free((void *)after);
}

int main(void)
{
    bobbin_config config = bobbin_config_default();
    bobbin_pool *pool;
    bobbin_group *group;
    bobbin_promise *plan_is_read;
    bobbin_future *start;
    check(bobbin_create(&pool, &config));
    check(bobbin_group_create(&group, pool, NULL));
    check(bobbin_promise_create(&plan_is_read, &start));

    void *steps = NULL;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) != -1;) {
        line[strcspn(line, "\r\n")] = '\0';
        if (line[strspn(line, SPACES)] != '\0')
            add_step(pool, group, start, &steps, line);
    }
    if (ferror(stdin))
        err(2, "cannot read the plan");
    free(line);
    while (steps) {
        struct step *step = *(struct step **)steps;
        tdelete(step, &steps, compare_names);
        bobbin_future_release(step->future);
    }

    bobbin_promise_end(plan_is_read, 0);
    bobbin_future_release(start);
    bobbin_status status = bobbin_group_wait(group, BOBBIN_FOREVER, NULL);
    bobbin_group_destroy(group);
    bobbin_destroy(pool);
    return status != BOBBIN_OK;
}

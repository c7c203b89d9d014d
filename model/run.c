#include "model/run.h"

#include "model/parameters.h"

#include <limits.h>
#include <string.h>

enum {
    MOST_SUBMITTED_AT_ONCE = 1000000
};

typedef struct {
    enum {
        VERB_CONFIGURE,
        VERB_SUBMIT,
        VERB_REMOVE,
        VERB_PRESTART,
        VERB_SHUTDOWN,
        VERB_SHUTDOWN_NOW
    } verb;
    uint64_t operand;
} parsed_command;

bool run_open(run *play, const settings *all, sim_observer observer, sentence *error)
{
    if (!settings_check(all, error))
        return false;
    play->settings = *all;
    source load = generator_start(&play->generator, &all->load);
    play->sim = sim_create(&all->pool, all->wake, load, observer);
    if (!play->sim)
        return fail(error, "there is no memory for a simulation");
    if (all->prestart)
        sim_prestart(play->sim, UINT_MAX);
    return true;
}

void run_close(run *play)
{
    sim_destroy(play->sim);
    play->sim = NULL;
}

static bool change_live(settings *all, const char *changes, sentence *error)
{
    /* With both given, neither makes way for the other: a command changes only what it names. */
    settings changed = *all;
    changed.given = 1U << PARAMETER_CORE | 1U << PARAMETER_MAX;
    if (!settings_set_list(&changed, changes, error))
        return false;
    for (parameter_id id = 0; id < PARAMETER_COUNT; id++) {
        if (is_given(&changed, id) && parameter_at(id)->scope != SCOPE_LIVE_POOL)
            return fail(error, "%s cannot change while the pool runs", parameter_at(id)->name);
    }
    if (!settings_check(&changed, error))
        return false;
    changed.given |= all->given;
    changed.style = all->style;
    *all = changed;
    return true;
}

/* What follows "NAME=", or NULL. */
static const char *operand_of(const char *command, const char *name)
{
    size_t length = strlen(name);
    bool matches = strncmp(command, name, length) == 0 && command[length] == '=';
    return matches ? command + length + 1 : NULL;
}

static bool parse_command(settings *all, const char *command, parsed_command *parsed,
                          sentence *error)
{
    static const char *const plain_verbs[] = {"prestart", "shutdown", "shutdown-now", NULL};
    const char *count = operand_of(command, "submit");
    const char *task = operand_of(command, "remove");
    unsigned index = 0;
    *parsed = (parsed_command){.verb = VERB_CONFIGURE};
    if (count) {
        parsed->verb = VERB_SUBMIT;
        return parse_count("submit", count, 1, MOST_SUBMITTED_AT_ONCE, &parsed->operand, error);
    }
    if (task) {
        parsed->verb = VERB_REMOVE;
        return parse_count("remove", task, 1, UINT32_MAX, &parsed->operand, error);
    }
    if (strchr(command, '='))
        return change_live(all, command, error);
    if (!parse_choice("a command", command, plain_verbs, &index, error))
        return fail(error, "a command must be submit=N, remove=ID, NAME=VALUE, %s, not %s",
                    format_choices(plain_verbs).text, format_quoted(command).text);
    parsed->verb = VERB_PRESTART + index;
    return true;
}

bool run_check_command(settings *all, const char *command, uint64_t *tasks, sentence *error)
{
    parsed_command parsed;
    if (!parse_command(all, command, &parsed, error))
        return false;
    if (parsed.verb == VERB_SUBMIT)
        *tasks += parsed.operand;
    return true;
}

static void submit_drawn(run *play, uint64_t count)
{
    for (; count > 0; count--) {
        arrival task = generator_draw(&play->generator);
        sim_submit(play->sim, task.duration, task.priority);
    }
}

bool run_command(run *play, const char *command, sentence *error)
{
    parsed_command parsed;
    if (!parse_command(&play->settings, command, &parsed, error))
        return false;
    sim_advance(play->sim, sim_now(play->sim));
    switch (parsed.verb) {
    case VERB_CONFIGURE:
        sim_configure(play->sim, &play->settings.pool, play->settings.wake);
        break;
    case VERB_SUBMIT:
        submit_drawn(play, parsed.operand);
        break;
    case VERB_REMOVE:
        if (!sim_remove(play->sim, (uint32_t)parsed.operand))
            return fail(error, "cannot remove #%u: it is not queued at %s",
                        (unsigned)parsed.operand,
                        format_instant(sim_now(play->sim), play->settings.style).text);
        break;
    case VERB_PRESTART:
        sim_prestart(play->sim, UINT_MAX);
        break;
    case VERB_SHUTDOWN:
        sim_shutdown(play->sim);
        break;
    case VERB_SHUTDOWN_NOW:
        sim_shutdown_now(play->sim);
        break;
    }
    return !sim_failure(play->sim) || fail(error, "%s", sim_failure(play->sim));
}

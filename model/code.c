#include "model/code.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static void add_line(c_code *code, sentence line)
{
    size_t used = strlen(code->text);
    (void)snprintf(code->text + used, sizeof code->text - used, "%s\n", line.text);
}

static void add_field(c_code *code, const char *field, word value)
{
    add_line(code, sentence_of("config.%s = %s;", field, value.text));
}

/* The choices are named after the library's constants. */
static void add_choice(c_code *code, const settings *all, const char *name, const char *prefix)
{
    word constant = word_of("%s%s", prefix, settings_get(all, name).text);
    for (char *at = constant.text; *at; at++)
        *at = (char)(*at == '-' ? '_' : toupper((unsigned char)*at));
    add_field(code, name, constant);
}

static word duration_code(int64_t time)
{
    if (time == BOBBIN_FOREVER)
        return word_of("BOBBIN_FOREVER");
    if (time % BOBBIN_SEC(1) == 0)
        return word_of("BOBBIN_SEC(%" PRId64 ")", time / BOBBIN_SEC(1));
    if (time % BOBBIN_MS(1) == 0)
        return word_of("BOBBIN_MS(%" PRId64 ")", time / BOBBIN_MS(1));
    if (time % BOBBIN_US(1) == 0)
        return word_of("BOBBIN_US(%" PRId64 ")", time / BOBBIN_US(1));
    return word_of("%" PRId64, time);
}

c_code code_of_pool(const settings *all)
{
    const bobbin_config *pool = &all->pool;
    /* The cached preset has no limit on threads, which spares the reader <limits.h>. */
    bool has_max = pool->max_threads != UINT_MAX;
    c_code code = {""};
    add_line(&code, sentence_of("bobbin_config config = bobbin_config_%s();",
                                has_max ? "default" : "cached"));
    add_field(&code, "core_threads", settings_get(all, "core"));
    if (has_max)
        add_field(&code, "max_threads", settings_get(all, "max"));
    add_field(&code, "queue_capacity",
              pool->queue_capacity == BOBBIN_UNBOUNDED ? word_of("BOBBIN_UNBOUNDED")
                                                       : settings_get(all, "queue"));
    add_field(&code, "keep_alive", duration_code(pool->keep_alive));
    if (pool->core_timeout)
        add_field(&code, "core_timeout", word_of("true"));
    add_choice(&code, all, "policy", "BOBBIN_POLICY_");
    if (pool->order == BOBBIN_ANY_ORDER)
        add_field(&code, "order", word_of("BOBBIN_ANY_ORDER"));
    else if (pool->order != BOBBIN_FIFO)
        add_choice(&code, all, "order", "BOBBIN_");
    if (pool->growth != BOBBIN_QUEUE_FIRST)
        add_choice(&code, all, "growth", "BOBBIN_");
    add_line(
        &code,
        sentence_of("\nbobbin_pool *pool;\nbobbin_status status = bobbin_create(&pool, &config);"));
    if (all->prestart)
        add_line(&code, sentence_of("if (status == BOBBIN_OK)\n    status = bobbin_prestart(pool, "
                                    "config.core_threads);"));
    return code;
}

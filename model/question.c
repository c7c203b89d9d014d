#include "model/question.h"

#include <math.h>
#include <string.h>

static const double DEFAULT_UTILIZATION = 0.75;

question question_default(void)
{
    double absent = (double)NAN;
    return (question){
        .load = {.rate = absent, .service_s = absent, .variation = 1, .places = (double)INFINITY},
        .utilization = absent,
        .p99_s = absent,
        .compute_s = absent,
        .blocked_s = absent};
}

static bool parse_seconds(const char *name, const char *text, double *seconds, sentence *error)
{
    int64_t time = 0;
    if (!parse_duration(name, text, &time, error))
        return false;
    *seconds = seconds_of((double)time);
    return true;
}

static bool parse_size(const char *name, const char *text, unsigned *size, sentence *error)
{
    uint64_t count = 0;
    if (!parse_count(name, text, 1, MOST_SIZED_THREADS, &count, error))
        return false;
    *size = (unsigned)count;
    return true;
}

static bool parse_places(const char *name, const char *text, double *places, sentence *error)
{
    uint64_t count = 0;
    bool is_unbounded = strcmp(text, "unbounded") == 0;
    if (!is_unbounded && !parse_count(name, text, 0, UINT64_C(1000000000000000), &count, error))
        return false;
    *places = is_unbounded ? (double)INFINITY : (double)count;
    return true;
}

bool question_set(question *asked, const char *name, const char *text, sentence *error)
{
    if (strcmp(name, "rate") == 0)
        return parse_number(name, text, 1e-9, 1e12, &asked->load.rate, error);
    if (strcmp(name, "service") == 0)
        return parse_seconds(name, text, &asked->load.service_s, error);
    if (strcmp(name, "variation") == 0)
        return parse_number(name, text, 0, 100, &asked->load.variation, error);
    if (strcmp(name, "queue") == 0)
        return parse_places(name, text, &asked->load.places, error);
    if (strcmp(name, "threads") == 0)
        return parse_size(name, text, &asked->threads, error);
    if (strcmp(name, "utilization") == 0)
        return parse_share(name, text, &asked->utilization, error);
    if (strcmp(name, "p99") == 0)
        return parse_seconds(name, text, &asked->p99_s, error);
    if (strcmp(name, "cores") == 0)
        return parse_size(name, text, &asked->cores, error);
    if (strcmp(name, "compute") == 0)
        return parse_seconds(name, text, &asked->compute_s, error);
    if (strcmp(name, "wait") == 0)
        return parse_seconds(name, text, &asked->blocked_s, error);
    return fail(error, "there is no setting %s", format_quoted(name).text);
}

static bool complete_blocking(question *asked, sentence *error)
{
    double *service_s = &asked->load.service_s;
    if (asked->cores == 0 && isnan(asked->compute_s) && isnan(asked->blocked_s))
        return true;
    if (asked->cores == 0 || isnan(asked->compute_s) ||
        (isnan(asked->blocked_s) && isnan(*service_s)))
        return fail(error, "tasks that block need cores, compute, and either wait or service");
    if (asked->compute_s == 0)
        return fail(error, "compute must be more than 0");
    if (isnan(*service_s))
        *service_s = asked->compute_s + asked->blocked_s;
    if (isnan(asked->blocked_s))
        asked->blocked_s = *service_s - asked->compute_s;
    if (asked->blocked_s < 0)
        return fail(error, "compute is a part of service, so it cannot be longer");
    return fabs(asked->compute_s + asked->blocked_s - *service_s) <= 1e-9 * *service_s ||
           fail(error, "wait and compute must add up to service; leave out wait or service");
}

static bool complete_target(question *asked, sentence *error)
{
    bool has_target = !isnan(asked->utilization) || !isnan(asked->p99_s);
    if (asked->threads > 0 && has_target)
        return fail(error, "threads cannot go with utilization or p99, which pick the threads");
    if (isnan(asked->load.rate))
        return (asked->cores > 0 && asked->threads == 0 && !has_target) ||
               fail(error, "rate is missing: how many tasks arrive in a second, such as 1000?");
    if (asked->threads == 0 && !has_target)
        asked->utilization = DEFAULT_UTILIZATION;
    return true;
}

bool question_complete(question *asked, sentence *error)
{
    if (!complete_blocking(asked, error) || !complete_target(asked, error))
        return false;
    if (isnan(asked->load.service_s))
        return fail(error, "service is missing: how long does a task take, such as 10ms?");
    if (asked->load.service_s == 0)
        return fail(error, "service must be more than 0");
    if (offered_load(&asked->load) > MOST_OFFERED_LOAD)
        return fail(error, "rate x service is work for %s threads, and at most %s can be sized",
                    format_rounded(offered_load(&asked->load)).text,
                    format_count(MOST_OFFERED_LOAD).text);
    return true;
}

/* What `bobbin size` is asked, from text: the command's flags and the page's URL alike. */
#ifndef MODEL_QUESTION_H
#define MODEL_QUESTION_H

#include "model/parse.h"
#include "model/queueing.h"

/* X(name, value, help) */
#define SIZE_PARAMETERS(X)                                                                     \
    X("rate", "N", "tasks that arrive in a second")                                            \
    X("service", "TIME", "the mean length of a task, such as 250us, 10ms or 1.5s")             \
    X("variation", "X", "standard deviation of lengths over their mean; 0 if all equal [1]")   \
    X("queue", "N", "places in the queue [unbounded]")                                         \
    X("threads", "N", "look at a pool of this size, instead of picking one")                   \
    X("utilization", "SHARE", "pick the fewest threads that are at most this busy [75%]")      \
    X("p99", "TIME", "pick the fewest threads with which 99% of tasks wait at most this long") \
    X("cores", "N", "for tasks that block: the CPUs that the pool may use")                    \
    X("compute", "TIME", "the part of a task that is spent on a CPU")                          \
    X("wait", "TIME", "the part that is spent blocked; with compute, it stands for service")

enum {
    MOST_SIZED_THREADS = 10000000,
    MOST_OFFERED_LOAD = 1000000
};

/* What has not been given is NaN, or for a count 0. */
typedef struct {
    traffic load;
    unsigned threads, cores;
    double utilization, p99_s;
    double compute_s, blocked_s;
} question;

question question_default(void);
bool question_set(question *asked, const char *name, const char *text, sentence *error);

/* Checks that the values make sense together, and fills in those that follow from the others. */
bool question_complete(question *asked, sentence *error);

#endif

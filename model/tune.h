/* Choosing a pool for a recorded load, by replaying it against pools of many sizes. */
#ifndef MODEL_TUNE_H
#define MODEL_TUNE_H

#include "model/breakdown.h"

enum {
    MOST_TUNED_THREADS = 10000,
    MOST_TRIALS = 16,
    MOST_TUNING_NOTES = 11,
    NO_TARGET = -1
};

typedef struct {
    unsigned cpus;
    int64_t p99_wait; /* or NO_TARGET */
    /* May be NULL. It is told how far the search has come, in percent. */
    void (*on_progress)(void *context, unsigned percent);
    void *context;
} tuning_goal;

/* A pool of a fixed size, whose queue never fills. */
typedef struct {
    unsigned threads;
    figures figures;
} trial;

/* Of the tasks' time: enough of stalls or steals to matter. */
#define NOTABLE_SHARE 0.1

typedef enum {
    WITHHELD_NOT,
    WITHHELD_CONTENTION, /* tasks blocked on each other */
    WITHHELD_NESTING,    /* most ran inside another that waited */
    WITHHELD_MISMATCH    /* the replay is far from the recording */
} withheld_reason;

typedef struct {
    tuning_goal goal;
    recording_totals recorded;
    breakdown by_name;
    uint64_t replayed, retries;
    double mean_duration_s, computing_share;
    figures as_recorded; /* a replay of what ran, against the recorded pool on its CPUs */

    withheld_reason withheld; /* if the advice is, all below is zero */
    trial most_useful;        /* the smallest pool that no more threads would improve */
    trial advised;
    bool meets_target;
    bool is_for_steals; /* the replay alone would have had fewer threads */
    settings settings;  /* the advised pool */

    trial trials[MOST_TRIALS]; /* the trade-off, by size, with the advised one among them */
    size_t trial_count;
} tuning;

bool tune(const recording *past, tuning_goal goal, tuning *result, sentence *error);

/* In words (tune_story.c) */

sentence story_of_recording(const recording *past, const tuning *result);
/* Or why there is none. */
sentence story_of_advice(const tuning *result);
/* Which tasks wait behind which, and what to do. Empty if none do. */
sentence story_of_hold_up(const recording *past, const tuning *result);

/* What a user should know before trusting the advice. Returns how many. */
size_t story_of_notes(const recording *past, const tuning *result,
                      sentence notes[MOST_TUNING_NOTES]);

#endif

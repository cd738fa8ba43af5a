/* Small jobs that between them use the whole public API, for the tests of what must hold for every
 * call. A job asserts nothing, so any thread may run one. */
#ifndef TESTS_JOBS_H
#define TESTS_JOBS_H

#include <stdbool.h>
#include <trispawn.h>

/* What jobs read and write, all in one kind of memory. It belongs to no context. */
typedef struct workbench workbench;

workbench *workbench_create(trispawn_context *context, trispawn_memory memory);

/* Fails the test if a job left a stray file. */
void workbench_destroy(workbench *bench);

typedef struct job {
    const char *name;
    trispawn_status (*work)(trispawn_context *context, workbench *bench, int variant);
    int variant;
    bool makes_objects; /* such as pictures, recipes and files, and so allocates even when warm */
} job;

extern const job JOBS[];
extern const size_t JOB_COUNT;

/* Frees whatever it made, whether or not it succeeds, and gives a hash of its results. */
trispawn_status run_job(const job *which, trispawn_context *context, workbench *bench,
                        uint64_t *hash);

#endif

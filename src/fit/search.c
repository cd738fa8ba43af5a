/* Rounds on the CPU. Threads share a batch's pictures if there are enough, and else each round's
 * visits. */
#include "fit/search.h"

#include "fit/index.h"

enum {
    TASK_VISITS = 4,
    LEAST_SHARED_VISITS = 32 /* fewer are done before another thread wakes */
};

typedef struct search {
    const ts_fit_plan *plan;
    ts_fit_visits_fn *visit;
    ts_fit_round round;
    uint32_t rounds;
    uint32_t first, end, task_visits,
        tasks; /* of the visits that are shared out, for each picture */
    uint8_t (*workspaces)[TS_FIT_WORKSPACE_BYTES];
} search;

static void commit(const ts_fit_plan *plan, const ts_fit_round *round, size_t index) {
    const ts_fit_picture picture = ts_fit_picture_at(plan, index);
    for (uint32_t change = 0; change < round->refined + round->births; change++)
        ts_fit_commit(plan, round, &picture, change);
}

static void search_picture(void *user, size_t index, uint32_t worker) {
    const search *job = user;
    const ts_fit_picture picture = ts_fit_picture_at(job->plan, index);
    ts_fit_round round = job->round;
    for (uint32_t i = 0; i < job->rounds; i++) {
        ts_fit_next_round(job->plan, &round);
        job->visit(job->plan, &round, &picture, 0, ts_fit_visits(&round), job->workspaces[worker]);
        commit(job->plan, &round, index);
    }
}

static void make_visits(void *user, size_t task, uint32_t worker) {
    const search *job = user;
    const ts_fit_picture picture = ts_fit_picture_at(job->plan, task / job->tasks);
    const uint32_t first = job->first + (uint32_t)(task % job->tasks) * job->task_visits;
    job->visit(job->plan, &job->round, &picture, first, TS_MIN(first + job->task_visits, job->end),
               job->workspaces[worker]);
}

static trispawn_status share_round(trispawn_context *context, search *job, double done) {
    const uint32_t visits = ts_fit_visits(&job->round), pictures = job->plan->pictures;
    const uint32_t most = TS_CEIL_DIV(TS_FIT_REPORT_VISITS * context->threads, pictures);
    job->task_visits = visits < LEAST_SHARED_VISITS ? LEAST_SHARED_VISITS : TASK_VISITS;
    for (job->first = 0; job->first < visits; job->first = job->end) {
        if (job->first > 0)
            TS_TRY(ts_progress(context, done));
        job->end = TS_MIN(job->first + most, visits);
        job->tasks = TS_CEIL_DIV(job->end - job->first, job->task_visits);
        ts_parallel_for(context, (size_t)pictures * job->tasks, make_visits, job);
    }
    for (size_t picture = 0; picture < pictures; picture++)
        commit(job->plan, &job->round, picture);
    return TRISPAWN_OK;
}

trispawn_status ts_cpu_run_fit_rounds(trispawn_context *context, const ts_fit_plan *plan,
                                      ts_fit_round round, uint32_t count, double done) {
    search job = {.plan = plan,
                  .visit = TS_SIMD_PICK(context, ts_make_fit_visits),
                  .round = round,
                  .rounds = count};
    TS_TRY(ts_reserve(context, TS_USE_FIT_WORKERS, TS_SPACE_HOST,
                      context->threads * sizeof *job.workspaces, &job.workspaces));
    if (2 * plan->pictures > context->threads && plan->count <= TS_FIT_REPORT_VISITS) {
        ts_parallel_for(context, plan->pictures, search_picture, &job);
        return TRISPAWN_OK;
    }
    for (uint32_t i = 0; i < count; i++) {
        ts_fit_next_round(plan, &job.round);
        TS_TRY(share_round(context, &job, done));
    }
    return TRISPAWN_OK;
}

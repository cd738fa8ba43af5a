/* The copies that are searched, and their mipmaps, on the CPU. */
#include "fit/reduce.h"

enum { TASK_ROWS = 8 };

typedef struct reducing {
    const ts_reduction *job;
    ts_reduce_row_fn *reduce_row;
    uint32_t *sums;      /* [workers][words] */
    size_t words, tasks; /* the second is for each picture */
} reducing;

static void reduce_rows(void *user, size_t task, uint32_t worker) {
    const reducing *work = user;
    const uint32_t first = (uint32_t)(task % work->tasks) * TASK_ROWS;
    for (uint32_t y = first; y < TS_MIN(first + TASK_ROWS, work->job->side[1]); y++)
        work->reduce_row(work->job, task / work->tasks, y, work->sums + worker * work->words);
}

trispawn_status ts_cpu_reduce(trispawn_context *context, const ts_reduction *job) {
    reducing work = {job, TS_SIMD_PICK(context, ts_reduce_row), NULL,
                     TS_ROUND_UP((size_t)job->from.width * job->from.channels, TS_CACHE_LINE),
                     TS_CEIL_DIV(job->side[1], TASK_ROWS)};
    TS_TRY(ts_reserve(context, TS_USE_FIT_WORKERS, TS_SPACE_HOST,
                      context->threads * work.words * sizeof *work.sums, &work.sums));
    ts_parallel_for(context, job->pictures * work.tasks, reduce_rows, &work);
    return TRISPAWN_OK;
}

static void make_mipmap(const ts_fit_plan *plan, uint32_t *texels) {
    for (uint32_t level = 1; level < plan->levels; level++) {
        const ts_fit_level from = plan->mipmap[level - 1], to = plan->mipmap[level];
        for (uint32_t y = 0; y < to.height; y++)
            for (uint32_t x = 0; x < to.width; x++)
                texels[to.first + y * to.width + x] = ts_halved_texel(texels, from, x, y);
    }
}

static void prepare_picture(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const ts_fit_plan *plan = user;
    const ts_fit_picture picture = ts_fit_picture_at(plan, index);
    const size_t count = (size_t)plan->mipmap[0].width * plan->mipmap[0].height;
    uint64_t sums[4] = {0};
    for (size_t i = 0; i < count; i++) {
        TS_UNROLL
        for (int c = 0; c < 4; c++)
            sums[c] += picture.texels[i] >> 8 * c & 255;
    }
    *picture.ground = ts_ground_of(plan->background, sums, count);
    make_mipmap(plan, picture.texels);
    if (picture.weights)
        make_mipmap(plan, picture.weights);
}

trispawn_status ts_cpu_prepare_fit(trispawn_context *context, const ts_fit_plan *plan) {
    ts_parallel_for(context, plan->pictures, prepare_picture, (void *)plan);
    return TRISPAWN_OK;
}

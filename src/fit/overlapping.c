/* Fitting overlapping shapes: a group of pictures at a time, and a slice of rounds between reports.
 */
#include <math.h>

#include "core/gpu.h"
#include "core/request.h"
#include "fit/export.h"
#include "fit/job.h"
#include "fit/search.h"

enum {
    LEAST_PIXELS = 1 << 18, /* of the copy that is searched */
    MOST_PIXELS = 1 << 23,
    PIXELS_PER_SHAPE = 256,
    GROUP_BYTES = 1 << 29,
    SHAPES_PER_THREAD = 64,  /* fewer do not keep one busy */
    GPU_SLICE_VISITS = 8192, /* for each multiprocessor */
    SLICE_ROUNDS = 256
};

static const double CPU_VISIT_SECONDS = 6e-6, GPU_VISIT_SECONDS = 0.06e-6,
                    GPU_ROUND_SECONDS = 45e-6;

typedef struct fitting {
    const ts_fit_job *job;
    ts_fit_plan plan;
    trispawn_memory backend;
    uint32_t rounds, most_visits; /* the second is of one round */
    double visits;                /* for each picture */
    uint32_t first;               /* picture of the group */
    const uint8_t *found;         /* [pictures][found_pitch]: the shapes and ground, on the host */
    size_t found_pitch;
} fitting;

static void make_plan(const ts_fit_job *job, fitting *fit) {
    const trispawn_fit_desc *desc = &job->desc;
    ts_fit_plan *plan = &fit->plan;
    *plan = (ts_fit_plan){.seed = desc->seed,
                          .shapes = desc->shapes,
                          .effort = desc->effort,
                          .opacity = desc->opacity};
    plan->at.shapes = ts_add_to_blocks(plan, desc->count * sizeof(ts_fit_shape));
    const uint32_t pixels = TS_MAX(desc->count * PIXELS_PER_SHAPE, LEAST_PIXELS);
    ts_plan_copies(job, TS_MIN(pixels, MOST_PIXELS), 2, plan);
    /* More shapes than pixels have nothing left to show. */
    plan->count = TS_MIN(desc->count, plan->mipmap[0].width * plan->mipmap[0].height + 8);
    for (ts_fit_round round = {0}; ts_fit_next_round(plan, &round); fit->rounds++) {
        fit->visits += ts_fit_visits(&round);
        fit->most_visits = TS_MAX(fit->most_visits, ts_fit_visits(&round));
    }
    plan->words = TS_ROUND_UP(TS_CEIL_DIV(plan->count, 32), 16);
    plan->at.gains = ts_add_to_blocks(plan, plan->count * sizeof(float));
    plan->at.index = ts_add_to_blocks(plan, sizeof(uint32_t) * 4 * TS_FIT_STRIPS * plan->words);
    plan->at.boxes = ts_add_to_blocks(plan, plan->count * sizeof(ts_fit_box));
    plan->at.results = ts_add_to_blocks(plan, fit->most_visits * sizeof(ts_fit_result));
}

static void export_picture(void *user, size_t index, uint32_t worker) {
    (void)worker;
    const fitting *fit = user;
    const ts_fit_job *job = fit->job;
    const uint8_t *found = fit->found + index * fit->found_pitch;
    ts_export_shapes(&fit->plan, (const ts_fit_shape *)(found + fit->plan.at.shapes),
                     &job->particles, (fit->first + index) * job->desc.count, job->desc.count);
    if (job->backgrounds)
        job->backgrounds[fit->first + index] = *(const uint32_t *)(found + fit->plan.at.ground);
}

static trispawn_status export_group(trispawn_context *context, fitting *fit) {
    const ts_fit_plan *plan = &fit->plan;
    fit->found = plan->blocks;
    fit->found_pitch = plan->bytes;
    if (fit->backend == TRISPAWN_MEMORY_DEVICE) {
        uint8_t *found;
        fit->found_pitch = plan->at.texels;
        TS_TRY(ts_reserve(context, TS_USE_FIT_STAGING, TS_SPACE_HOST,
                          plan->pictures * fit->found_pitch, &found));
        TS_TRY(ts_gpu_copy(context, found, fit->found_pitch, plan->blocks, plan->bytes,
                           fit->found_pitch, plan->pictures));
        TS_TRY(ts_gpu_wait(context));
        fit->found = found;
    }
    ts_parallel_for(context, plan->pictures, export_picture, fit);
    return TRISPAWN_OK;
}

static double busy_threads(const trispawn_context *context, const fitting *fit) {
    return fmin(context->threads,
                fit->job->pictures.count * ceil((double)fit->plan.count / SHAPES_PER_THREAD));
}

/* Between reports, for all the pictures of a group. */
static double slice_visits(const trispawn_context *context, const fitting *fit) {
    return fit->backend == TRISPAWN_MEMORY_DEVICE
               ? (double)GPU_SLICE_VISITS * context->cuda.multiprocessors
               : TS_FIT_REPORT_VISITS * busy_threads(context, fit);
}

static trispawn_status fit_group(trispawn_context *context, fitting *fit) {
    const ts_fit_plan *plan = &fit->plan;
    const bool on_gpu = fit->backend == TRISPAWN_MEMORY_DEVICE;
    const bool previews = context->progress && fit->job->is_previewed && !on_gpu;
    const double budget = slice_visits(context, fit) / plan->pictures;
    TS_TRY(ts_clear(context, fit->backend, plan->blocks, plan->pictures * plan->bytes));
    TS_TRY(ts_make_copies(context, fit->job, plan, fit->backend, fit->first));
    ts_fit_round round = {0};
    double visits = 0, next_preview = 0;
    while (round.number < fit->rounds) {
        if (previews && visits >= next_preview) {
            TS_TRY(export_group(context, fit));
            next_preview =
                visits + plan->count * busy_threads(context, fit); /* about 1% of the time */
        }
        const double done =
            (fit->first + plan->pictures * visits / fit->visits) / fit->job->pictures.count;
        TS_TRY(ts_progress(context, done));
        const ts_fit_round start = round;
        const uint32_t end = TS_MIN(start.number + SLICE_ROUNDS, fit->rounds);
        for (const double before = visits; round.number < end && visits - before < budget;) {
            ts_fit_next_round(plan, &round);
            visits += ts_fit_visits(&round);
        }
        TS_TRY(TS_BACKEND(fit->backend, run_fit_rounds)(context, plan, start,
                                                        round.number - start.number, done));
        if (on_gpu && context->progress)
            TS_TRY(ts_gpu_wait(context));
    }
    return export_group(context, fit);
}

static void make_moves(const void *seed, uint32_t *words) {
    ts_make_fit_moves(*(const uint64_t *)seed, (ts_fit_moves *)words);
}

static trispawn_status fit_all(trispawn_context *context, fitting *fit) {
    const uint64_t moves_seed = 1; /* a seed picks among the moves, so all can share them */
    const uint32_t *moves, pictures = fit->job->pictures.count;
    ts_fit_plan *plan = &fit->plan;
    TS_TRY(ts_cached_table(context, TS_USE_FIT_MOVES, fit->backend, moves_seed,
                           sizeof(ts_fit_moves) / sizeof *moves, make_moves, &moves_seed, &moves));
    plan->moves = (const ts_fit_moves *)moves;
    const double most =
        fmin((double)GROUP_BYTES / (double)plan->bytes,
             fit->backend == TRISPAWN_MEMORY_HOST ? context->threads
                                                  : slice_visits(context, fit) / fit->most_visits);
    const uint32_t group = (uint32_t)TS_MAX(TS_MIN(most, pictures), 1);
    TS_TRY(ts_reserve(context, TS_USE_FIT_BLOCKS, (ts_space)fit->backend, group * plan->bytes,
                      &plan->blocks));
    for (fit->first = 0; fit->first < pictures; fit->first += plan->pictures) {
        plan->pictures = TS_MIN(group, pictures - fit->first);
        TS_TRY(fit_group(context, fit));
    }
    return TRISPAWN_OK;
}

trispawn_status ts_fit_overlapping(trispawn_context *context, const ts_fit_job *job,
                                   trispawn_memory memory) {
    fitting fit = {.job = job};
    make_plan(job, &fit);
    const double visits = fit.visits * job->pictures.count;
    const double threads = busy_threads(context, &fit);
    TS_TRY(ts_choose_backend(context, memory, visits * CPU_VISIT_SECONDS / threads,
                             visits * GPU_VISIT_SECONDS + fit.rounds * GPU_ROUND_SECONDS,
                             &fit.backend));
    if (fit.backend == TRISPAWN_MEMORY_DEVICE)
        TS_TRY(ts_gpu_outside_capture(context, "waits for the GPU"));
    trispawn_status status = fit_all(context, &fit);
    if (memory == TRISPAWN_MEMORY_HOST && ts_falls_back(context, status, &fit.backend))
        status = fit_all(context, &fit);
    return status;
}

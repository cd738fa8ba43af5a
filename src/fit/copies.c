/* The size of the copies that are searched, and getting them to the back end. */
#include <math.h>

#include "core/gpu.h"
#include "fit/job.h"
#include "fit/reduce.h"

#define FINEST_STEP (1.0f / 64)

size_t ts_add_to_blocks(ts_fit_plan *plan, size_t bytes) {
    const size_t offset = plan->bytes;
    plan->bytes += TS_ROUND_UP(bytes, TS_CACHE_LINE);
    return offset;
}

/* The share of each side of the pictures that shows when they cover the frame. */
static void find_crop(const ts_fit_job *job, double shares[2]) {
    const double wider = (double)job->pictures.width * job->desc.height /
                         ((double)job->pictures.height * job->desc.width);
    shares[0] = TS_MIN(1 / wider, 1);
    shares[1] = TS_MIN(wider, 1);
}

void ts_plan_copies(const ts_fit_job *job, double pixels, double leeway, ts_fit_plan *plan) {
    double shares[2];
    find_crop(job, shares);
    const double width = job->pictures.width * shares[0], height = job->pictures.height * shares[1];
    const double scale = width * height > leeway * pixels ? sqrt(pixels / (width * height)) : 1;
    ts_fit_level level = {0, (uint32_t)fmax(rint(width * scale), 1),
                          (uint32_t)fmax(rint(height * scale), 1)};
    const float pixel =
        (float)TS_MAX(job->desc.width, job->desc.height) / (float)TS_MAX(level.width, level.height);
    /* Results lie on a grid of an eighth to a quarter of the copy's pixel. */
    for (plan->step = FINEST_STEP; 8 * plan->step <= pixel;)
        plan->step *= 2;
    plan->step /= TS_FIT_GRAIN;
    plan->pixel = fmaxf(pixel / plan->step, 2 * TS_FIT_GRAIN);
    plan->width = (float)job->desc.width / plan->step;
    plan->height = (float)job->desc.height / plan->step;
    for (plan->levels = 0;;
         level.width = (level.width + 1) / 2, level.height = (level.height + 1) / 2) {
        plan->mipmap[plan->levels++] = level;
        level.first += level.width * level.height;
        if (level.width * level.height == 1)
            break;
    }
    plan->background = job->desc.background;
    plan->at.ground = ts_add_to_blocks(plan, sizeof(uint32_t));
    /* Filtering reads a row and a texel past a level's end, and gives them no weight. */
    plan->at.texels =
        ts_add_to_blocks(plan, (level.first + plan->mipmap[0].width + 2) * sizeof(uint32_t));
    plan->at.weights =
        job->desc.weights ? ts_add_to_blocks(plan, level.first * sizeof(uint32_t)) : 0;
}

/* A picture is reduced where it lies, so that only the copy travels. */
static trispawn_status reduce(trispawn_context *context, const ts_fit_job *job,
                              const ts_fit_plan *plan, trispawn_memory memory, uint32_t first,
                              bool is_weights) {
    uint8_t *to = plan->blocks + (is_weights ? plan->at.weights : plan->at.texels);
    ts_reduction reduction = {.from = is_weights ? job->weights : job->pictures,
                              .side = {plan->mipmap[0].width, plan->mipmap[0].height},
                              .pictures = plan->pictures,
                              .is_weights = is_weights,
                              .to = to,
                              .pitch = plan->bytes};
    trispawn_frame *from = &reduction.from;
    double shares[2];
    find_crop(job, shares);
    for (int axis = 0; axis < 2; axis++) {
        const uint32_t whole = (axis ? from->height : from->width) * TS_REDUCE_PARTS;
        reduction.start[axis] = TS_MIN((uint32_t)(whole * (1 - shares[axis]) / 2), whole / 2 - 1);
        reduction.extent[axis] = whole - 2 * reduction.start[axis];
    }
    if (from->count > 1)
        from->pixels = ts_pixel_at(from, first, 0, 0);
    if (from->memory == memory)
        return TS_BACKEND(memory, reduce)(context, &reduction);
    reduction.pitch = (size_t)reduction.side[0] * reduction.side[1] * sizeof(uint32_t);
    TS_TRY(ts_reserve(context, TS_USE_FIT_STAGING, (ts_space)from->memory,
                      plan->pictures * reduction.pitch, &reduction.to));
    TS_TRY(TS_BACKEND(from->memory, reduce)(context, &reduction));
    TS_TRY(ts_gpu_copy(context, to, plan->bytes, reduction.to, reduction.pitch, reduction.pitch,
                       plan->pictures));
    return ts_gpu_wait(context);
}

trispawn_status ts_make_copies(trispawn_context *context, const ts_fit_job *job,
                               const ts_fit_plan *plan, trispawn_memory memory, uint32_t first) {
    TS_TRY(reduce(context, job, plan, memory, first, false));
    if (job->desc.weights)
        TS_TRY(reduce(context, job, plan, memory, first, true));
    return TS_BACKEND(memory, prepare_fit)(context, plan);
}

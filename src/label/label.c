/* The calls that read id maps. */
#include "core/frame.h"
#include "core/gpu.h"
#include "label/job.h"

/* Masks are made for this many shapes at a time, or for one picture. */
enum { ROUND_SHAPES = 1 << 18 };

static trispawn_status read_job(trispawn_context *context, const trispawn_frame *ids,
                                uint32_t count, ts_label_job *job) {
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_frame(context, &job->ids, ids));
    if ((uint64_t)job->ids.width * job->ids.height > INT32_MAX)
        return ts_invalid(context, "the id map is %ux%u, past the limit of 2^31 - 1 pixels",
                          job->ids.width, job->ids.height);
    if (count > TRISPAWN_MAX_IDS)
        return ts_invalid(context, "count is %u, but an id map numbers at most %d shapes", count,
                          TRISPAWN_MAX_IDS);
    job->count = count;
    return TRISPAWN_OK;
}

trispawn_status trispawn_label(trispawn_context *context, const trispawn_frame *ids, uint32_t count,
                               int32_t *areas, int32_t *boxes) {
    ts_label_job job = {.areas = areas, .boxes = boxes};
    TS_TRY(read_job(context, ids, count, &job));
    if (count == 0)
        return TRISPAWN_OK;
    if (!areas || !boxes)
        return ts_invalid(context, "%s is NULL", areas ? "boxes" : "areas");
    TS_TRY(ts_check_pointer(context, areas, sizeof *areas, job.ids.memory, "areas"));
    TS_TRY(ts_check_pointer(context, boxes, sizeof *boxes, job.ids.memory, "boxes"));
    return TS_BACKEND(job.ids.memory, find_boxes)(context, &job);
}

/* Points a job at its arrays for `shapes`, in `space`. Those that the back end sets lie together,
 * from `areas` on. */
enum { FOUND_BYTES = 6 * sizeof(int32_t) };

static trispawn_status find_room(trispawn_context *context, ts_space space, size_t shapes,
                                 ts_label_job *job) {
    TS_TRY(ts_reserve(context, TS_USE_LABEL_SHAPES, space,
                      shapes * (sizeof *job->starts + FOUND_BYTES), &job->starts));
    job->areas = (int32_t *)(job->starts + shapes);
    job->boxes = job->areas + shapes;
    job->bytes = (uint32_t *)(job->boxes + 4 * shapes);
    return TRISPAWN_OK;
}

static trispawn_status copy(trispawn_context *context, const void *to, const void *from,
                            size_t bytes) {
    return to == from ? TRISPAWN_OK
                      : ts_copy_rows(context, true, (void *)to, bytes, from, bytes, bytes, 1);
}

/* Leaves in `host` the job's results, where the host can read them. */
static trispawn_status code_round(trispawn_context *context, ts_label_job job, ts_label_job *host) {
    const trispawn_memory backend = job.ids.memory;
    const bool on_gpu = backend == TRISPAWN_MEMORY_DEVICE;
    const ts_space near = on_gpu ? TS_SPACE_PINNED : TS_SPACE_HOST;
    size_t shapes = (size_t)job.ids.count * job.count, total = 0;
    *host = job;
    if (shapes == 0)
        return TRISPAWN_OK;
    TS_TRY(find_room(context, (ts_space)backend, shapes, &job));
    TS_TRY(find_room(context, near, shapes, host));
    TS_TRY(TS_BACKEND(backend, find_boxes)(context, &job));
    TS_TRY(TS_BACKEND(backend, code_masks)(context, &job));
    TS_TRY(copy(context, host->areas, job.areas, shapes * FOUND_BYTES));
    TS_TRY(on_gpu ? ts_gpu_wait(context) : TRISPAWN_OK);

    for (size_t shape = 0; shape < shapes; total += host->bytes[shape++])
        ((uint64_t *)host->starts)[shape] = total;
    TS_TRY(ts_reserve_with_room(context, TS_USE_LABEL_TEXT, (ts_space)backend, total, &job.text));
    TS_TRY(ts_reserve_with_room(context, TS_USE_LABEL_TEXT, near, total, &host->text));
    TS_TRY(copy(context, job.starts, host->starts, shapes * sizeof *job.starts));
    TS_TRY(TS_BACKEND(backend, code_masks)(context, &job));
    TS_TRY(copy(context, host->text, job.text, total));
    return on_gpu ? ts_gpu_wait(context) : TRISPAWN_OK;
}

static size_t list_masks(const ts_label_job *job, size_t picture, trispawn_mask *masks) {
    size_t count = 0;
    for (size_t i = 0, shape = picture * job->count; i < job->count; i++, shape++) {
        const int32_t *box = job->boxes + 4 * shape;
        if (job->bytes[shape])
            masks[count++] = (trispawn_mask){(uint32_t)i + 1,
                                             job->areas[shape],
                                             {box[0], box[1], box[2], box[3]},
                                             job->text + job->starts[shape],
                                             job->bytes[shape]};
    }
    return count;
}

trispawn_status trispawn_label_masks(trispawn_context *context, const trispawn_frame *ids,
                                     uint32_t count, uint32_t min_area, trispawn_masks_fn receive,
                                     void *user) {
    ts_label_job job = {.min_area = TS_MAX(min_area, 1)}, host;
    trispawn_mask *masks;
    TS_TRY(read_job(context, ids, count, &job));
    if (!receive)
        return ts_invalid(context, "receive is NULL");
    TS_TRY(ts_reserve(context, TS_USE_LABEL_MASKS, TS_SPACE_HOST, count * sizeof *masks, &masks));
    const trispawn_frame all = job.ids;
    for (uint32_t done = 0; done < all.count; done += job.ids.count) {
        TS_TRY(ts_progress(context, (double)done / all.count));
        job.ids.pixels = ts_pixel_at(&all, done, 0, 0);
        job.ids.count = TS_MIN(all.count - done, ROUND_SHAPES / TS_MAX(count, 1) + 1);
        TS_TRY(code_round(context, job, &host));
        for (uint32_t i = 0; i < job.ids.count; i++)
            if (receive(user, done + i, masks, list_masks(&host, i, masks)) != 0)
                return ts_fail(context, TRISPAWN_CANCELLED, "cancelled");
    }
    return TRISPAWN_OK;
}

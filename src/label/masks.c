/* Masks on the CPU. A task is one picture. It goes down the columns once for all the shapes, and
 * where the id changes it ends a run of the two that meet there. */
#include "label/masks.h"

#include <string.h>

typedef struct coding {
    const ts_label_job *job;
    ts_mask_coder *coders; /* [pictures][count] */
} coding;

static bool is_kept(const ts_label_job *job, size_t shape) {
    return (uint32_t)job->areas[shape] >= job->min_area;
}

static char *text_of(const ts_label_job *job, size_t shape) {
    return job->text ? job->text + job->starts[shape] : NULL;
}

static void note_edge(const coding *work, size_t picture, uint32_t id, uint32_t place) {
    size_t shape = picture * work->job->count + id - 1;
    if (id - 1 < work->job->count && is_kept(work->job, shape))
        ts_end_run(&work->coders[shape], place, text_of(work->job, shape));
}

static void code_picture(void *user, size_t picture, uint32_t worker) {
    (void)worker;
    const coding *work = user;
    const ts_label_job *job = work->job;
    const trispawn_frame ids = job->ids;
    size_t first = picture * job->count;
    memset(work->coders + first, 0, job->count * sizeof *work->coders);
    for (uint32_t x = 0, last = 0; x < ids.width; x++)
        for (uint32_t y = 0; y < ids.height; y++) {
            uint32_t id = ts_id_at(&ids, picture, x, y);
            if (id == last)
                continue;
            note_edge(work, picture, last, x * ids.height + y);
            note_edge(work, picture, last = id, x * ids.height + y);
        }
    for (size_t shape = first; shape < first + job->count; shape++) {
        if (is_kept(job, shape))
            ts_end_mask(&work->coders[shape], &ids, text_of(job, shape));
        job->bytes[shape] = work->coders[shape].bytes;
    }
}

trispawn_status ts_cpu_code_masks(trispawn_context *context, const ts_label_job *job) {
    coding work = {job, NULL};
    TS_TRY(ts_reserve(context, TS_USE_LABEL_CODERS, TS_SPACE_HOST,
                      (size_t)job->ids.count * job->count * sizeof *work.coders, &work.coders));
    ts_parallel_for(context, job->ids.count, code_picture, &work);
    return TRISPAWN_OK;
}

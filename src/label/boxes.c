/* Areas and boxes on the CPU. A task is one picture, which it reads a run at a time. */
#include "label/runs.h"

static void survey_picture(void *user, size_t picture, uint32_t worker) {
    (void)worker;
    const ts_label_job *job = user;
    const trispawn_frame ids = job->ids;
    int32_t *areas = memset(job->areas + picture * job->count, 0, job->count * sizeof(int32_t));
    int32_t(*boxes)[4] =
        memset(job->boxes + 4 * picture * job->count, 0, job->count * sizeof *boxes);
    for (uint32_t y = 0; y < ids.height; y++) {
        ts_runs runs = {0};
        for (uint32_t x = 0, end; x < ids.width; x = end) {
            uint32_t i = ts_id_at(&ids, picture, x, y) - 1;
            end = ts_next_run_end(&runs, &ids, picture, y);
            if (i >= job->count)
                continue;
            int32_t *box = boxes[i];
            box[0] = areas[i] ? TS_MIN(box[0], (int32_t)x) : (int32_t)x;
            box[1] = areas[i] ? box[1] : (int32_t)y;
            box[2] = TS_MAX(box[2], (int32_t)end);
            box[3] = (int32_t)y + 1;
            areas[i] += (int32_t)(end - x);
        }
    }
}

trispawn_status ts_cpu_find_boxes(trispawn_context *context, const ts_label_job *job) {
    ts_parallel_for(context, job->ids.count, survey_picture, (void *)job);
    return TRISPAWN_OK;
}

/* Areas and boxes on the CPU. A task is one picture, which it reads a run at a time. */
#include <string.h>

#include "label/job.h"

/* The end of the run of equal pixels that starts at x. Within it each byte equals that of the pixel
 * before, which is tested eight bytes at a time. */
static uint32_t run_end(const uint8_t *row, size_t step, uint32_t x, uint32_t width) {
    size_t at = step * ((size_t)x + 1), end = step * width;
    for (uint64_t here, before; at + sizeof here <= end; at += sizeof here) {
        memcpy(&here, row + at, sizeof here);
        memcpy(&before, row + at - step, sizeof before);
        if (here != before)
            return (uint32_t)(at + (size_t)__builtin_ctzll(here ^ before) / 8) / (uint32_t)step;
    }
    while (at < end && row[at] == row[at - step])
        at++;
    return (uint32_t)(at / step);
}

static void survey_picture(void *user, size_t picture, uint32_t worker) {
    (void)worker;
    const ts_label_job *job = user;
    const trispawn_frame ids = job->ids;
    int32_t *areas = memset(job->areas + picture * job->count, 0, job->count * sizeof(int32_t));
    int32_t(*boxes)[4] =
        memset(job->boxes + 4 * picture * job->count, 0, job->count * sizeof *boxes);
    for (uint32_t y = 0; y < ids.height; y++)
        for (uint32_t x = 0, end; x < ids.width; x = end) {
            uint32_t i = ts_id_at(&ids, picture, x, y) - 1;
            end = ids.layout == TRISPAWN_LAYOUT_PLANAR
                      ? x + 1
                      : run_end(ts_pixel_at(&ids, picture, 0, y), ids.channels, x, ids.width);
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

trispawn_status ts_cpu_find_boxes(trispawn_context *context, const ts_label_job *job) {
    ts_parallel_for(context, job->ids.count, survey_picture, (void *)job);
    return TRISPAWN_OK;
}

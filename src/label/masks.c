/* Masks on the CPU. A task is one picture. It goes down the columns once for all the shapes, and
 * where the id changes it ends a run of the two that meet there. */
#include "label/masks.h"

#include "label/runs.h"

enum { FEW_PIXELS = 1 << 21 };

typedef struct coding {
    const ts_label_job *job;
    uint64_t *edges;       /* [pictures][TS_GROUP][words]: a bit for each pixel of a column */
    ts_mask_coder *coders; /* [pictures][count] */
} coding;

static size_t words_of(const ts_label_job *job) {
    return TS_CEIL_DIV(job->ids.height, 64);
}

static bool is_kept(const ts_label_job *job, size_t shape) {
    return (uint32_t)job->areas[shape] >= job->min_area;
}

static char *text_of(const ts_label_job *job, size_t shape) {
    return job->text ? job->text + job->starts[shape] : NULL;
}

TS_INLINE void note_edge(const ts_label_job *job, ts_mask_coder *coders, size_t first, uint32_t id,
                         uint32_t place) {
    size_t shape = first + id - 1;
    if (id - 1 < job->count && is_kept(job, shape))
        ts_end_run(&coders[shape], place, text_of(job, shape));
}

/* Marks where the id changes in a group of columns, whose rows lie together in memory. */
TS_INLINE void mark_edges(const trispawn_frame *ids, size_t picture, uint32_t left, uint64_t *edges,
                          size_t words) {
    memset(edges, 0, TS_GROUP * words * sizeof *edges);
    for (size_t i = 0; i < TS_GROUP; i++)
        edges[i * words] = 1;
    for (uint32_t y = 1; y < ids->height; y++)
        for (uint64_t bits = ts_find_changes(ids, picture, left, y, true); bits;)
            edges[ts_take_change(&bits) * words + y / 64] |= 1ULL << y % 64;
}

static void code_columns(ts_label_job job, ts_mask_coder *coders, size_t picture, uint64_t *edges) {
    const size_t words = words_of(&job);
    for (uint32_t x = 0, last = 0; x < job.ids.width; x++) {
        if (x % TS_GROUP == 0)
            mark_edges(&job.ids, picture, x, edges, words);
        for (uint32_t word = 0; word < words; word++)
            for (uint64_t bits = edges[x % TS_GROUP * words + word]; bits; bits &= bits - 1) {
                uint32_t y = 64 * word + (uint32_t)__builtin_ctzll(bits);
                uint32_t id = ts_id_at(&job.ids, picture, x, y), place = x * job.ids.height + y;
                if (id == last)
                    continue;
                note_edge(&job, coders, picture * job.count, last, place);
                note_edge(&job, coders, picture * job.count, last = id, place);
            }
    }
}

static void code_picture(void *user, size_t picture, uint32_t worker) {
    (void)worker;
    const coding *work = user;
    const ts_label_job *job = work->job;
    size_t first = picture * job->count;
    memset(work->coders + first, 0, job->count * sizeof *work->coders);
    code_columns(*job, work->coders, picture, work->edges + picture * TS_GROUP * words_of(job));
    for (size_t shape = first; shape < first + job->count; shape++) {
        if (is_kept(job, shape))
            ts_end_mask(&work->coders[shape], &job->ids, text_of(job, shape));
        job->bytes[shape] = work->coders[shape].bytes;
    }
}

/* Each pixel may be a run, between two of any length. */
static void bound_bytes(const ts_label_job *job, size_t shapes) {
    uint32_t letters = 1;
    while (job->ids.width * job->ids.height >> (5 * letters - 1))
        letters++;
    for (size_t i = 0; i < shapes; i++)
        job->bytes[i] = is_kept(job, i) ? (2 * (uint32_t)job->areas[i] + 1) * letters : 0;
}

/* For a few pixels, room for the longest text costs less than a pass to count it. */
trispawn_status ts_cpu_code_masks(trispawn_context *context, const ts_label_job *job) {
    coding work = {.job = job};
    size_t shapes = (size_t)job->ids.count * job->count;
    if (!job->text && (uint64_t)job->ids.count * job->ids.width * job->ids.height <= FEW_PIXELS) {
        bound_bytes(job, shapes);
        return TRISPAWN_OK;
    }
    size_t words = (size_t)job->ids.count * TS_GROUP * words_of(job);
    TS_TRY(ts_reserve(context, TS_USE_LABEL_CODERS, TS_SPACE_HOST,
                      words * sizeof *work.edges + shapes * sizeof *work.coders, &work.edges));
    work.coders = (ts_mask_coder *)(work.edges + words);
    ts_parallel_for(context, job->ids.count, code_picture, &work);
    return TRISPAWN_OK;
}

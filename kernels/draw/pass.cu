// Finds a pass its memory, and launches it.
#include "draw/pass.cuh"

// Fewer shapes than this hold no block up for long, and a batch has work for every block anyway.
static bool may_crowd(const ts_pass *pass) {
    return pass->slots >= (pass->style.primitive == TS_SOFT_DISCS ? 1 << 10 : 1 << 15) &&
           pass->frame.count == 1 && pass->kind == TS_PASS_BLEND &&
           pass->style.blend != TRISPAWN_BLEND_MESH;
}

static trispawn_status find_crowds_room(trispawn_context *context, GpuPass &work) {
    Crowds &crowds = work.crowds;
    TS_TRY(
        ts_reserve(context, TS_USE_DRAW_WORKERS, TS_SPACE_DEVICE,
                   sizeof(CrowdCounts) +
                       (work.words + GRADES * size_t{work.columns} * work.rows) * sizeof(uint32_t),
                   &crowds.count));
    crowds.entries = reinterpret_cast<uint32_t *>(crowds.count + 1);
    crowds.bins = crowds.entries + work.words;
    crowds.lines =
        work.pass.style.primitive == TS_SOFT_DISCS ? SOFT_LINES : CELL_COLUMNS + CELL_ROWS;
    // A share for each block that runs at once. An even load stays where it is, unless it leaves
    // most of the GPU idle.
    uint32_t at_once = 2 * context->cuda.multiprocessors;
    crowds.shares = TS_MAX(TS_MIN(work.columns * work.rows / 2, at_once), at_once / 4 + 1);
    return TRISPAWN_OK;
}

static trispawn_status start_work(trispawn_context *context, const ts_pass *pass, GpuPass &work) {
    work = {};
    work.pass = *pass;
    work.columns = TS_CEIL_DIV(pass->frame.width, BIN_SIDE);
    work.rows = TS_CEIL_DIV(pass->bottom - pass->top, BIN_SIDE);
    work.words = pass->slots / WARP;
    work.fault = context->cuda.fault;
    size_t words = (size_t)pass->frame.count * work.words;
    TS_TRY(ts_reserve(context, TS_USE_DRAW_SHAPES, TS_SPACE_DEVICE, words * WARP * sizeof(ts_shape),
                      &work.shapes));
    if (may_crowd(pass))
        TS_TRY(find_crowds_room(context, work));
    TS_TRY(ts_reserve_figures(context, TS_SPACE_DEVICE, pass, &work.figures));
    return ts_reserve(context, TS_USE_DRAW_BINS, TS_SPACE_DEVICE,
                      words * work.lines() * sizeof(uint32_t), &work.bitmaps);
}

trispawn_status ts_cuda_set_up(trispawn_context *context, const ts_pass *slices, uint32_t count) {
    Several<GpuPass> work;
    for (uint32_t first = 0; first < count; first += work.MOST) {
        uint32_t some = TS_MIN(count - first, work.MOST);
        for (uint32_t i = 0; i < some; i++)
            TS_TRY(start_work(context, slices + first + i, work.jobs[i]));
        TS_TRY(ts_launch_setup(context, work, some));
    }
    return TRISPAWN_OK;
}

trispawn_status ts_cuda_paint(trispawn_context *context, const ts_pass *pass, bool *finished) {
    GpuPass work;
    TS_TRY(start_work(context, pass, work));
    size_t bins = (size_t)pass->frame.count * work.columns * work.rows;
    if (pass->resumes || !pass->last || pass->kind == TS_PASS_PROBE)
        TS_TRY(ts_reserve(context, TS_USE_DRAW_TILES, TS_SPACE_DEVICE,
                          bins * TILES * sizeof(uint64_t), &work.finished_at));
    if (pass->kind != TS_PASS_CIMG && (pass->resumes || !pass->last))
        TS_TRY(ts_reserve(context, TS_USE_DRAW_PIXELS, TS_SPACE_DEVICE,
                          bins * BIN_SIDE * BIN_SIDE * sizeof(float4), &work.saved));
    if (pass->style.blend == TRISPAWN_BLEND_MESH)
        TS_TRY(ts_reserve(context, TS_USE_DRAW_BASIS, TS_SPACE_DEVICE,
                          bins * BIN_SIDE * BIN_SIDE * sizeof(float), &work.basis));
    if (pass->waits) {
        TS_TRY(ts_reserve(context, TS_USE_DRAW_TILES, TS_SPACE_PINNED, sizeof(uint32_t),
                          &work.unfinished));
        *work.unfinished = 0;
    }
    TS_TRY(ts_launch_paint(context, work));
    if (pass->waits)
        TS_TRY(ts_gpu_wait(context));
    *finished = pass->waits && !*work.unfinished;
    return TRISPAWN_OK;
}

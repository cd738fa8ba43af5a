// Finds a pass its memory, and launches it.
#include "draw/pass.cuh"

trispawn_status ts_cuda_draw(trispawn_context *context, const ts_pass *pass, bool *finished) {
    GpuPass work = {};
    work.pass = *pass;
    work.columns = TS_CEIL_DIV(pass->frame.width, BIN_SIDE);
    work.rows = TS_CEIL_DIV(pass->bottom - pass->top, BIN_SIDE);
    work.words = TS_ROUND_UP(ts_slot_count(pass), SETUP_THREADS) / WARP;
    work.fault = context->cuda.fault;
    size_t words = (size_t)pass->frame.count * work.words;
    size_t bins = (size_t)pass->frame.count * work.columns * work.rows;
    TS_TRY(ts_reserve(context, TS_USE_DRAW_SHAPES, TS_SPACE_DEVICE, words * WARP * sizeof(ts_shape),
                      &work.shapes));
    TS_TRY(ts_reserve(context, TS_USE_DRAW_BINS, TS_SPACE_DEVICE,
                      words * (work.columns + work.rows) * sizeof(uint32_t), &work.bitmaps));
    if (pass->resumes || !pass->last || pass->kind == TS_PASS_PROBE)
        TS_TRY(ts_reserve(context, TS_USE_DRAW_TILES, TS_SPACE_DEVICE,
                          bins * TILES * sizeof(uint64_t), &work.finished_at));
    if (pass->kind != TS_PASS_CIMG && (pass->resumes || !pass->last))
        TS_TRY(ts_reserve(context, TS_USE_DRAW_PIXELS, TS_SPACE_DEVICE,
                          bins * BIN_SIDE * BIN_SIDE * sizeof(float4), &work.saved));
    if (!pass->last) {
        TS_TRY(ts_reserve(context, TS_USE_DRAW_TILES, TS_SPACE_PINNED, sizeof(uint32_t),
                          &work.unfinished));
        *work.unfinished = 0;
    }
    TS_TRY(ts_launch_setup(context, work));
    TS_TRY(ts_launch_paint(context, work));
    if (!pass->last)
        TS_TRY(ts_gpu_wait(context));
    *finished = pass->last || !*work.unfinished;
    return TRISPAWN_OK;
}

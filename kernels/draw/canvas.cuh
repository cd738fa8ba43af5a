// A lane's run of pixels on its way from and to memory.
#pragma once

#include "draw/rules.cuh"

static __device__ __forceinline__ bool in_band(const ts_pass &pass, Place place, int row) {
    return place.x + place.column < (int)pass.frame.width &&
           place.y + place.row + row < (int)pass.bottom;
}

static __device__ __forceinline__ ts_pixel background_at(const ts_pass &pass, Place place,
                                                         int row) {
    return ts_unpack(pass.under.pixels && in_band(pass, place, row)
                         ? ts_read_pixel(&pass.under, blockIdx.z, place.x + place.column,
                                         place.y + place.row + row)
                         : (int32_t)pass.under_color);
}

static __device__ __forceinline__ float4 &saved_pixel(const GpuPass &work, size_t tile, int row) {
    return work.saved[(tile * RUN + row) * WARP + threadIdx.x % WARP];
}

// The same place, for any pixel of a tile.
static __device__ __forceinline__ size_t saved_place(size_t tile, int column, int row) {
    return (tile * RUN + row % RUN) * WARP + row / RUN * TILE_SIDE + column;
}

// Pixels past the frame start out finished.
template <ts_pass_kind KIND>
static __device__ __forceinline__ void start_run(const GpuPass &work, Run &run, Place place,
                                                 size_t tile, bool needed) {
#pragma unroll
    for (int row = 0; row < RUN; row++) {
        if (KIND == TS_PASS_CIMG) {
            run[row] = background_at(work.pass, place, row);
        } else if (work.pass.resumes && needed) {
            float4 saved = saved_pixel(work, tile, row);
            run[row] = {saved.x, saved.y, saved.z, saved.w};
        } else {
            run[row] = {0, 0, 0, needed && in_band(work.pass, place, row) ? 1.0f : 0.0f};
        }
    }
}

static __device__ __forceinline__ void save_run(const GpuPass &work, const Run &run, size_t tile) {
#pragma unroll
    for (int row = 0; row < RUN; row++)
        saved_pixel(work, tile, row) =
            make_float4(run[row].red, run[row].green, run[row].blue, run[row].transmittance);
}

static __device__ __forceinline__ void finish_pixel(const ts_pass &pass, uint32_t picture, int x,
                                                    int y, const ts_pixel &pixel) {
    ts_pixel under = ts_unpack(pass.under.pixels ? ts_read_pixel(&pass.under, picture, x, y)
                                                 : (int32_t)pass.under_color);
    ts_write_pixel(&pass.frame, picture, x, y,
                   ts_over(&pixel, &under, pass.translucent, pass.additive));
}

// Whole, aligned tiles of interleaved pixels go out as words, and all others as bytes.
static __device__ __forceinline__ void write_run(const ts_pass &pass, const int32_t (&packed)[RUN],
                                                 Place place) {
    const trispawn_frame &frame = pass.frame;
    uint8_t *start = ts_pixel_at(&frame, blockIdx.z, place.x, place.y + place.row);
    bool words =
        frame.layout == TRISPAWN_LAYOUT_INTERLEAVED && place.x + TILE_SIDE <= (int)frame.width &&
        place.y + TILE_SIDE <= (int)pass.bottom && ((size_t)start | frame.row_pitch) % 4 == 0;
    if (!words) {
#pragma unroll
        for (int row = 0; row < RUN; row++)
            if (in_band(pass, place, row))
                ts_write_pixel(&frame, blockIdx.z, place.x + place.column,
                               place.y + place.row + row, packed[row]);
        return;
    }
    // With three channels, word w of a row starts at byte w % 3 of pixel w + w / 3.
    bool rgb = frame.channels == 3;
    int pixel = place.column + place.column / 3, skipped = place.column % 3;
    uint32_t order = skipped == 0 ? 0x4210 : skipped == 1 ? 0x5421 : 0x6542;
#pragma unroll
    for (int row = 0; row < RUN; row++) {
        uint32_t word = packed[row];
        if (rgb)
            word = __byte_perm(__shfl_sync(WHOLE_WARP, word, pixel, TILE_SIDE),
                               __shfl_sync(WHOLE_WARP, word, pixel + 1, TILE_SIDE), order);
        if (!rgb || pixel < TILE_SIDE)
            reinterpret_cast<uint32_t *>(start + row * frame.row_pitch)[place.column] = word;
    }
}

template <ts_pass_kind KIND>
static __device__ __forceinline__ void finish_run(const ts_pass &pass, const Run &run,
                                                  Place place) {
    int32_t packed[RUN];
    if (KIND == TS_PASS_BLEND && !pass.under.pixels && !pass.translucent) {
        ts_pixel under = ts_unpack((int32_t)pass.under_color);
#pragma unroll
        for (int row = 0; row < RUN; row++)
            packed[row] = ts_over_solid(&run[row], &under);
    } else {
#pragma unroll
        for (int row = 0; row < RUN; row++) {
            if (KIND == TS_PASS_CIMG) {
                packed[row] = ts_pack_cimg(&run[row]);
                continue;
            }
            ts_pixel under = background_at(pass, place, row);
            packed[row] = ts_over(&run[row], &under, pass.translucent, pass.additive);
        }
    }
    __syncwarp(); // the frame may be its own background, and lanes write each other's pixels
    write_run(pass, packed, place);
}

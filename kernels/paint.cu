// Painting. A block owns a bin of 64x64 pixels, a warp a tile of 16x16, and a lane a run of eight
// pixels down one column, which stay in its registers from the first shape to the last.
//
// A warp takes its tile's shapes 32 at a time. Each lane prepares one, and works out which lanes it
// meets; after a transposition of those bits, each lane applies just the shapes that meet its own
// run. Lanes thus work on different shapes at once, and small ones waste little of the warp.
#include <type_traits>

#include "canvas.cuh"

// A warp's records, as columns of 16 bytes so that lanes which read different ones spread over the
// banks.
template <class Rule> struct Records {
    static constexpr int PARTS = sizeof(Rule) / sizeof(uint4);
    static_assert(sizeof(Rule) == PARTS * sizeof(uint4));
    uint4 parts[PARTS][WARP];

    __device__ void store(unsigned index, const Rule &record) {
        uint4 copy[PARTS];
        memcpy(copy, &record, sizeof record);
#pragma unroll
        for (int part = 0; part < PARTS; part++)
            parts[part][index] = copy[part];
    }

    __device__ Rule load(unsigned index) const {
        uint4 copy[PARTS];
#pragma unroll
        for (int part = 0; part < PARTS; part++)
            copy[part] = parts[part][index];
        Rule record;
        memcpy(&record, copy, sizeof record);
        return record;
    }
};

template <class Rule> struct TileRoom {
    Records<Rule> records;
    uint16_t queue[2 * WARP]; // a ring of places in the block's list
};

template <class Rule> static __device__ __forceinline__ bool is_open(const Run &run) {
    float most = run[0].through;
#pragma unroll
    for (int row = 1; row < RUN; row++)
        most = fmaxf(most, run[row].through);
    return Rule::KIND == TS_PASS_CIMG || most >= TS_OPEN;
}

// `mine` has a bit for each record to apply, the first one highest.
template <class Rule, bool RARE>
static __device__ __forceinline__ void apply_records(const GpuPass &work,
                                                     const Records<Rule> &records, uint32_t mine,
                                                     Run &run, Place place) {
    while (mine) {
        unsigned index = WARP - 1 - __clz(mine);
        mine ^= 1u << index;
        records.load(index).template apply<RARE>(work, run, place);
    }
}

// Paints up to 32 shapes: one for each lane that is `busy`.
template <class Rule>
static __device__ __forceinline__ void paint_batch(const GpuPass &work, Records<Rule> &records,
                                                   Run &run, Place place, bool busy,
                                                   uint32_t slot) {
    uint32_t open[RUN], lanes = 0;
#pragma unroll
    for (int row = 0; row < RUN; row++)
        open[row] = Rule::KIND == TS_PASS_CIMG
                        ? ~0u
                        : __ballot_sync(WHOLE_WARP, run[row].through >= TS_OPEN);
    bool rare = false;
    if (busy) {
        ts_shape shape = load_shape(work, slot);
        lanes = lanes_met(shape, Rule::CENTRES, place.x, place.y, open);
        if (lanes) {
            Rule record = Rule::prepare(work, shape, slot, place);
            rare = record.is_rare();
            records.store(WARP - 1 - threadIdx.x % WARP, record);
        }
    }
    __syncwarp();
    uint32_t mine = __brev(transpose_bits(lanes));
    if (std::is_same_v<Rule, Sharp> && __any_sync(WHOLE_WARP, rare))
        apply_records<Rule, true>(work, records, mine, run, place);
    else
        apply_records<Rule, false>(work, records, mine, run, place);
    __syncwarp();
}

// Paints the listed shapes that meet the warp's tile, from slot `slot` on. If that finishes the
// tile, it returns false and leaves in `slot` one past which nothing shows.
template <class Rule>
static __device__ __forceinline__ bool paint_list(const GpuPass &work, const BinList &list,
                                                  uint32_t count, TileRoom<Rule> &room, Run &run,
                                                  Place place, uint32_t &slot) {
    unsigned lane = threadIdx.x % WARP, tile = threadIdx.x / WARP;
    for (uint32_t read = 0, head = 0, tail = 0; read < count || head < tail;) {
        for (; read < count && tail - head < WARP; read += WARP) {
            uint32_t entry = read + lane;
            bool meets = entry < count && (list.tiles[entry] >> tile & 1) &&
                         (Rule::KIND != TS_PASS_CIMG || list.slots[entry] >= slot);
            uint32_t votes = __ballot_sync(WHOLE_WARP, meets);
            if (meets)
                room.queue[(tail + __popc(votes & ~(~0u << lane))) % (2 * WARP)] = entry;
            tail += __popc(votes);
        }
        __syncwarp();
        uint32_t batch = min(tail - head, WARP);
        if (batch == 0)
            break;
        uint32_t mine = list.slots[room.queue[(head + min(lane, batch - 1)) % (2 * WARP)]];
        head += batch;
        paint_batch(work, room.records, run, place, lane < batch, mine);
        if (!__any_sync(WHOLE_WARP, is_open<Rule>(run))) {
            if (Rule::KIND == TS_PASS_PROBE)
                slot = __shfl_sync(WHOLE_WARP, mine, WARP - 1);
            return false;
        }
    }
    return true;
}

// Where a cimg pass starts to read: at the first slot that any of the bin's tiles needs.
static __device__ uint32_t first_visible_slot(const GpuPass &work, size_t first_tile, int x,
                                              int y) {
    uint32_t first = work.pass.count;
    for (unsigned tile = 0; tile < TILES; tile++)
        if (x + tile % TILES_ACROSS * TILE_SIDE < work.pass.frame.width &&
            y + tile / TILES_ACROSS * TILE_SIDE < work.pass.bottom)
            first =
                min(first, ts_first_visible_slot(&work.pass, work.finished_at[first_tile + tile]));
    return first;
}

#ifndef PAINT_BLOCKS
#define PAINT_BLOCKS 2
#endif

template <class Rule>
static __global__ void __launch_bounds__(PAINT_THREADS, PAINT_BLOCKS)
    paint(const __grid_constant__ GpuPass work) {
    __shared__ BinList list;
    __shared__ TileRoom<Rule> rooms[TILES];
    const ts_pass &pass = work.pass;
    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    int x = blockIdx.x * BIN_SIDE, y = pass.top + blockIdx.y * BIN_SIDE;
    Place place = {x + warp % TILES_ACROSS * TILE_SIDE, y + warp / TILES_ACROSS * TILE_SIDE,
                   lane % TILE_SIDE, lane / TILE_SIDE * RUN};
    size_t tile =
        (((size_t)blockIdx.z * work.rows + blockIdx.y) * work.columns + blockIdx.x) * TILES + warp;

    bool needed = place.x < (int)pass.frame.width && place.y < (int)pass.bottom;
    BinCursor cursor = {0, 0};
    uint32_t slot = 0;
    if (pass.resumes && Rule::KIND == TS_PASS_CIMG) {
        cursor.round_start = first_visible_slot(work, tile - warp, x, y) / 128;
        slot = needed ? ts_first_visible_slot(&pass, work.finished_at[tile]) : 0;
    } else if (pass.resumes) {
        needed = needed && work.finished_at[tile] == TS_UNFINISHED;
    }
    Run run;
    start_run<Rule::KIND>(work, run, place, tile, needed);

    bool open = needed;
    while (cursor.round_start < work.words / 4 && __syncthreads_or(open)) {
        uint32_t count = list_shapes(work, cursor, list);
        if (threadIdx.x < count)
            list.tiles[threadIdx.x] =
                tiles_met(load_shape(work, list.slots[threadIdx.x]), Rule::CENTRES, x, y);
        __syncthreads();
        if (open)
            open = paint_list(work, list, count, rooms[warp], run, place, slot);
    }

    if (!needed)
        return;
    __syncwarp();
    if (Rule::KIND != TS_PASS_CIMG && work.finished_at && lane == 0)
        work.finished_at[tile] = open ? TS_UNFINISHED : ts_index_in_slot(&pass, slot);
    if (open && !pass.last) {
        save_run(work, run, tile);
        if (lane == 0)
            *work.unfinished = 1;
    } else if (Rule::KIND != TS_PASS_PROBE) {
        finish_run<Rule::KIND>(pass, run, place);
    }
}

trispawn_status ts_launch_paint(trispawn_context *context, const GpuPass &work) {
    auto kernel = work.pass.kind == TS_PASS_CIMG             ? paint<Cimg<TS_PASS_CIMG>>
                  : work.pass.kind == TS_PASS_PROBE          ? paint<Cimg<TS_PASS_PROBE>>
                  : ts_samples_centres(work.pass.style.rule) ? paint<Sharp>
                                                             : paint<Smooth>;
    kernel<<<dim3(work.columns, work.rows, work.pass.frame.count), PAINT_THREADS, 0,
             ts_stream(context)>>>(work);
    return ts_check_launch(context, "painting triangles");
}

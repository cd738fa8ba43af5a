// Set-up. A thread owns one slot, and a block one 32-byte sector of every bitmap.
#include "core/warp.cuh"
#include "draw/pass.cuh"

constexpr unsigned SETUP_WARPS = SETUP_THREADS / WARP;

// Plain triangles have a kernel of their own, which is half as long.
enum class Shapes { PLAIN, TRIANGLES, SOFT_DISCS, FIGURES };

static Shapes shapes_of(const ts_pass &pass) {
    const ts_style &style = pass.style;
    if (style.primitive != TS_TRIANGLES)
        return style.primitive == TS_FIGURES ? Shapes::FIGURES : Shapes::SOFT_DISCS;
    bool plain = (style.rule == TRISPAWN_RULE_SMOOTH || style.rule == TRISPAWN_RULE_SHARP) &&
                 !style.wraps && style.outline_width == 0 && !pass.source.corners &&
                 ts_are_regular(&pass.source.particles);
    return plain ? Shapes::PLAIN : Shapes::TRIANGLES;
}

// Spells out for the compiler what shapes_of() found.
static __device__ __forceinline__ ts_pass known_plain(ts_pass pass) {
    pass.kind = TS_PASS_BLEND;
    pass.style.rule =
        pass.style.rule == TRISPAWN_RULE_SHARP ? TRISPAWN_RULE_SHARP : TRISPAWN_RULE_SMOOTH;
    pass.style.wraps = 0;
    pass.style.outline_width = 0;
    pass.style.opaque_only = false;
    pass.source.corners = pass.source.particles.irregular = pass.source.particles.u0 = nullptr;
    return pass;
}

template <Shapes SHAPES>
static __device__ __forceinline__ ts_box make_shape(const GpuPass &work, uint32_t slot) {
    const uint32_t picture = blockIdx.y;
    size_t at = (size_t)picture * work.words * WARP + work.pass.first_slot + slot;
    ts_shape shape;
    uint64_t fault = 0;
    auto triangle = [&](const ts_pass &pass) {
        return ts_fill_slot(&pass, picture, slot, ts_slot_corners(&pass, picture, slot), &shape,
                            &fault);
    };
    ts_box box = SHAPES == Shapes::FIGURES ? ts_fill_figure_slot(&work.pass, picture, slot,
                                                                 work.figures, at, &shape, &fault)
                 : SHAPES == Shapes::SOFT_DISCS
                     ? ts_fill_soft_slot(&work.pass, picture, slot, &shape, &fault)
                 : SHAPES == Shapes::PLAIN ? triangle(known_plain(work.pass))
                                           : triangle(work.pass);
    if (fault)
        *work.fault = fault;
    if (!ts_box_is_empty(box))
        work.shapes[at] = shape;
    return box;
}

// The lines that pixels first <= i < end meet, counted round a bin as often as need be.
template <unsigned SIDE> static __device__ uint32_t cell_lines(unsigned first, unsigned end) {
    constexpr unsigned LINES = BIN_SIDE / SIDE;
    int start = first / SIDE % LINES;
    uint32_t lines = bit_range(start, start + min((end - 1) / SIDE - first / SIDE + 1, LINES));
    return (lines | lines >> LINES) & ((1u << LINES) - 1);
}

// Sets this thread's bit in the bitmaps of `bins` and `cells`, 32 bitmaps at a time.
static __device__ __forceinline__ void write_bitmaps(const GpuPass &work, ts_box bins,
                                                     uint32_t cells) {
    __shared__ uint32_t words[2][WARP][SETUP_WARPS + 1];
    const int columns = work.columns, first_cell = columns + work.rows, lines = work.lines();
    const int line = threadIdx.x / SETUP_WARPS, word = threadIdx.x % SETUP_WARPS;
    uint32_t *to = work.bitmaps + ((size_t)blockIdx.y * lines + line) * work.words +
                   work.pass.first_slot / WARP + blockIdx.x * SETUP_WARPS + word;
    for (int base = 0, turn = 0; base < lines; base += WARP, turn ^= 1) {
        uint32_t bits = bit_range(bins.x0 - base, bins.x1 - base) |
                        bit_range(columns + bins.y0 - base, columns + bins.y1 - base) |
                        (first_cell >= base ? __funnelshift_lc(0, cells, first_cell - base)
                                            : cells >> (base - first_cell));
        words[turn][threadIdx.x % WARP][threadIdx.x / WARP] = transpose_bits(bits);
        __syncthreads();
        if (base + line < lines)
            to[(size_t)base * work.words] = words[turn][line][word];
    }
}

template <Shapes SHAPES> static __device__ __forceinline__ void set_up_block(const GpuPass &work) {
    uint32_t slot = blockIdx.x * SETUP_THREADS + threadIdx.x, cells = 0;
    ts_box box = slot < ts_slot_count(&work.pass) ? make_shape<SHAPES>(work, slot) : ts_box{};
    ts_box bins = {};
    if (!ts_box_is_empty(box)) {
        unsigned x0 = box.x0, x1 = box.x1, y0 = box.y0 - work.pass.top, y1 = box.y1 - work.pass.top;
        bins = {int(x0 / BIN_SIDE), int(y0 / BIN_SIDE), int(TS_CEIL_DIV(x1, BIN_SIDE)),
                int(TS_CEIL_DIV(y1, BIN_SIDE))};
        if (work.crowds.count && SHAPES == Shapes::SOFT_DISCS)
            cells = (cell_lines<32>(x0, x1) | cell_lines<32>(y0, y1) << 2) << HALF_LINES |
                    (cell_lines<16>(x0, x1) | cell_lines<16>(y0, y1) << 4) << QUARTER_LINES;
        else if (work.crowds.count)
            cells = cell_lines<CELL_WIDTH>(x0, x1) | cell_lines<CELL_HEIGHT>(y0, y1)
                                                         << CELL_COLUMNS;
    }
    if (work.crowds.count) {
        uint32_t entries = warp_sum((bins.x1 - bins.x0) * (bins.y1 - bins.y0));
        if (threadIdx.x % WARP == 0)
            work.crowds.entries[(work.pass.first_slot + slot) / WARP] = entries;
        if (slot == 0)
            *work.crowds.count = {};
    }
    write_bitmaps(work, bins, cells);
}

template <Shapes SHAPES>
static __global__ void __launch_bounds__(SETUP_THREADS)
    set_up(const __grid_constant__ GpuPass work) {
    set_up_block<SHAPES>(work);
}

template <Shapes SHAPES>
static __global__ void __launch_bounds__(SETUP_THREADS)
    set_up_layers(const __grid_constant__ Several<GpuPass> slices) {
    const GpuPass &work = slices.jobs[blockIdx.z];
    if (blockIdx.x * SETUP_THREADS < ts_slot_count(&work.pass))
        set_up_block<SHAPES>(work);
}

trispawn_status ts_launch_setup(trispawn_context *context, const Several<GpuPass> &slices,
                                uint32_t count) {
    const ts_pass &top = slices.jobs[0].pass;
    uint32_t most = 0;
    bool plain = true;
    for (uint32_t i = 0; i < count; i++) {
        most = TS_MAX(most, ts_slot_count(&slices.jobs[i].pass));
        plain &= shapes_of(slices.jobs[i].pass) == Shapes::PLAIN;
    }
    if (count > 1 && (plain || top.style.primitive == TS_SOFT_DISCS)) {
        auto kernel = plain ? set_up_layers<Shapes::PLAIN> : set_up_layers<Shapes::SOFT_DISCS>;
        kernel<<<dim3(TS_CEIL_DIV(most, SETUP_THREADS), top.frame.count, count), SETUP_THREADS, 0,
                 ts_stream(context)>>>(slices);
        count = 0;
    }
    for (const GpuPass *work = slices.jobs; work < slices.jobs + count && most > 0; work++) {
        constexpr decltype(&set_up<Shapes::PLAIN>) KERNELS[] = {
            set_up<Shapes::PLAIN>, set_up<Shapes::TRIANGLES>, set_up<Shapes::SOFT_DISCS>,
            set_up<Shapes::FIGURES>};
        auto kernel = KERNELS[int(shapes_of(work->pass))];
        dim3 blocks(TS_CEIL_DIV(ts_slot_count(&work->pass), SETUP_THREADS), top.frame.count);
        kernel<<<blocks, SETUP_THREADS, 0, ts_stream(context)>>>(*work);
    }
    return ts_check_launch(context, "setting up shapes");
}

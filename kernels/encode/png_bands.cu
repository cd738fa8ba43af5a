// The run coder on the GPU; png_runs.h describes the method. One block takes one band from its
// pixels to a finished IDAT chunk. A warp takes one span at a time, and lane i has its pixels i and
// i + 32, so that two ballots make one word of the parse.
#include "core/bytes.h"
#include "encode/bit_stream.cuh"
#include "encode/block_sums.cuh"
#include "encode/png_chunks.h"
#include "encode/png_rounds.h"

namespace {

constexpr unsigned THREADS = SUM_THREADS, WARPS = THREADS / WARP;
constexpr unsigned TURN_SPANS = 8; // that a warp codes between two barriers

using Stream = BitStream<WARPS, TURN_SPANS *(1 + TS_SPAN * 4) * TS_MAX_CODE_BITS>;

struct Workshop {
    ts_tally plain, filtered;
    ts_huffman tree;
    uint32_t keys[TS_SYMBOLS], lengths[TS_SYMBOLS];
};

struct Shared {
    ts_codes codes;
    uint32_t partial[WARPS];
    union { // one after another
        Workshop workshop;
        Stream::Shared stream;
        CrcTables crc;
    };
};

// A lane's part of a span in one row, a word a pixel. Past the row's end, its last pixel repeats.
struct Pixels {
    uint32_t half[2];
    uint32_t before; // the pixel to the left of the span
};

struct Span {
    uint32_t row, x, pixels; // the row counts from the band's top
    Pixels own, above;
};

__device__ unsigned lane() {
    return threadIdx.x % WARP;
}

// Each byte of `yes` where `mask` has ones, and of `no` elsewhere.
__device__ uint32_t pick_bytes(uint32_t mask, uint32_t yes, uint32_t no) {
    return (yes & mask) | (no & ~mask);
}

// PNG's Paeth filter on four channels at once. The corner can win only where it lies between the
// other two, and there its distance from the estimate is the difference of theirs.
__device__ uint32_t filter_pixel(uint32_t pixel, uint32_t left, uint32_t above, uint32_t corner) {
    uint32_t of_left = __vabsdiffu4(above, corner), of_above = __vabsdiffu4(left, corner);
    uint32_t left_wins = __vcmpleu4(of_left, of_above), of_corner = __vabsdiffu4(of_left, of_above);
    uint32_t corner_wins = __vcmpltu4(of_corner, pick_bytes(left_wins, of_left, of_above)) &
                           __vcmpltu4(of_corner, __vabsdiffu4(left, above));
    return __vsub4(pixel, pick_bytes(corner_wins, corner, pick_bytes(left_wins, left, above)));
}

template <int CHANNELS_, bool PLANAR> struct Reader {
    static constexpr int CHANNELS = CHANNELS_, STEP = PLANAR ? 1 : CHANNELS;
    const ts_runs_plan &plan;
    ts_band band;
    const uint8_t *top;

    __device__ uint32_t pixel(const uint8_t *at) const {
        uint32_t word = 0;
#pragma unroll
        for (int channel = 0; channel < CHANNELS; channel++)
            word += uint32_t(__ldg(at + channel * (PLANAR ? plan.frame.plane_pitch : 1)))
                    << 8 * channel;
        return word;
    }

    // No load is conditional, so that all of a span's are in flight at once.
    __device__ Pixels load(const uint8_t *start, const Span &span) const {
        return {{pixel(start + min(lane(), span.pixels - 1) * STEP),
                 pixel(start + min(lane() + WARP, span.pixels - 1) * STEP)},
                pixel(span.x > 0 ? start - STEP : start)};
    }

    __device__ Span span(uint32_t row, uint32_t x) const {
        Span made = {row, x, min(plan.frame.width - x, uint32_t(TS_SPAN)), {}, {}};
        const uint8_t *start = top + row * plan.frame.row_pitch + x * STEP;
        bool first = band.top + row == 0;
        made.own = load(start, made);
        Pixels above = load(first ? start : start - plan.frame.row_pitch, made);
        uint32_t keep = first ? 0 : UINT32_MAX;
        made.above = {{above.half[0] & keep, above.half[1] & keep}, above.before & keep};
        return made;
    }

    // The filtered pixel to the left of a span, which does not start a row.
    __device__ uint32_t filtered_before(uint32_t row, uint32_t x) const {
        const uint8_t *own = top + row * plan.frame.row_pitch + (x - 1) * STEP;
        bool first = band.top + row == 0;
        const uint8_t *above = first ? own : own - plan.frame.row_pitch;
        uint32_t keep = first ? 0 : UINT32_MAX;
        return filter_pixel(pixel(own), pixel(own - STEP), pixel(above) & keep,
                            pixel(above - STEP) & keep);
    }
};

// Each pixel's left neighbour. The last pixel is no one's left, so the one before the span takes
// its place, and the lanes go round. Only the last lane's `before` is read.
__device__ Pixels left_of(const uint32_t *half, uint32_t before) {
    unsigned from = (lane() + WARP - 1) % WARP;
    bool last = lane() == WARP - 1;
    return {{__shfl_sync(WHOLE_WARP, last ? before : half[0], from),
             __shfl_sync(WHOLE_WARP, last ? half[0] : half[1], from)},
            0};
}

// `before` is the filtered pixel to the left of the span, in the last lane at least.
__device__ void filter_span(Span &span, uint32_t before) {
    Pixels left = left_of(span.own.half, span.x > 0 ? span.own.before : 0);
    Pixels corner = left_of(span.above.half, span.x > 0 ? span.above.before : 0);
#pragma unroll
    for (unsigned half = 0; half < 2; half++)
        span.own.half[half] = filter_pixel(span.own.half[half], left.half[half],
                                           span.above.half[half], corner.half[half]);
    span.own.before = before;
}

// The pixels of `own` that equal the pixel `offset` to the right in `other`. Where that falls
// outside the span, it wraps round to the other end.
__device__ uint64_t equal_pixels(const uint32_t *own, uint32_t low, uint32_t high, int offset) {
    if (offset != 0) {
        unsigned from = lane() + offset;
        uint32_t first = __shfl_sync(WHOLE_WARP, low, from % WARP);
        uint32_t second = __shfl_sync(WHOLE_WARP, high, from % WARP);
        low = from < WARP ? first : second;
        high = from < WARP ? second : first;
    }
    return __ballot_sync(WHOLE_WARP, own[0] == low) |
           uint64_t(__ballot_sync(WHOLE_WARP, own[1] == high)) << WARP;
}

template <bool FROM_ABOVE>
__device__ ts_parse parse_span(const ts_runs_plan &plan, const Span &span) {
    const Pixels &own = span.own, &above = span.above;
    Pixels left = left_of(own.half, own.before);
    uint64_t equal[TS_SOURCES] = {equal_pixels(own.half, left.half[0], left.half[1], 0) &
                                  UINT64_MAX << (span.x == 0)};
    if (FROM_ABOVE && span.row > 0 && plan.reaches_above && equal[0] != UINT64_MAX) {
#pragma unroll
        for (int source = 1; source < TS_SOURCES; source++) {
            int offset = ts_source_offset(source);
            equal[source] = equal_pixels(own.half, above.half[0], above.half[1], offset) &
                            ts_within_span(offset, span.pixels);
        }
        return ts_parse_span(equal, TS_SOURCES, span.pixels);
    }
    return ts_parse_span(equal, 1, span.pixels);
}

template <int CHANNELS>
__device__ void tally_span(const ts_runs_plan &plan, const Span &span, const ts_parse &parse,
                           ts_tally &tally, uint32_t &other_bits) {
#pragma unroll
    for (unsigned half = 0; half < 2; half++) {
        unsigned i = half * WARP + lane();
        if (parse.literals >> i & 1)
            for (int channel = 0; channel < CHANNELS; channel++)
                atomicAdd(&tally.counts[span.own.half[half] >> 8 * channel & 0xFF], 1);
        else if (parse.starts >> i & 1)
            atomicAdd(&tally.counts[ts_tally_match(&plan, &parse, i, &other_bits)], 1);
    }
}

// `other_bits` is this thread's share of the tally's.
__device__ uint32_t tally_cost(const ts_tally &tally, uint32_t other_bits, uint32_t *partial) {
    uint32_t total = 0, cost = other_bits * 256;
    for (unsigned symbol = threadIdx.x; symbol < TS_SYMBOLS; symbol += THREADS)
        total += tally.counts[symbol];
    total = block_sum(total, partial);
    for (unsigned symbol = threadIdx.x; symbol < TS_SYMBOLS; symbol += THREADS)
        cost += ts_symbol_cost(tally.counts[symbol], total);
    return block_sum(cost, partial);
}

// Fills both tallies, and says whether to filter the band.
template <class Reader> __device__ bool sample_band(const Reader &reader, Shared &shared) {
    const ts_runs_plan &plan = reader.plan;
    Workshop &shop = shared.workshop;
    for (unsigned symbol = threadIdx.x; symbol < TS_SYMBOLS; symbol += THREADS)
        shop.plain.counts[symbol] = shop.filtered.counts[symbol] = 0;
    __syncthreads();
    uint32_t spans = reader.band.rows * plan.row_spans, plain_bits = 0, filtered_bits = 0;
    for (unsigned i = threadIdx.x / WARP; i < min(spans, uint32_t(TS_SAMPLE_SPANS)); i += WARPS) {
        uint32_t index = ts_sampled_span(spans, i);
        Span span = reader.span(index / plan.row_spans, index % plan.row_spans * TS_SPAN);
        uint32_t before = span.x > 0 ? reader.filtered_before(span.row, span.x) : 0;
        tally_span<Reader::CHANNELS>(plan, span, parse_span<true>(plan, span), shop.plain,
                                     plain_bits);
        filter_span(span, before);
        tally_span<Reader::CHANNELS>(plan, span, parse_span<false>(plan, span), shop.filtered,
                                     filtered_bits);
    }
    __syncthreads();
    uint32_t plain_cost = tally_cost(shop.plain, plain_bits, shared.partial);
    return tally_cost(shop.filtered, filtered_bits, shared.partial) < plain_cost;
}

// With so few symbols, counting the ones that come first is the quickest way to sort them, and to
// number the codes of one length.
__device__ void build_codes(const ts_runs_plan &plan, const ts_tally &tally, Shared &shared) {
    Workshop &shop = shared.workshop;
    for (unsigned symbol = threadIdx.x; symbol < TS_SYMBOLS; symbol += THREADS)
        shop.keys[symbol] = ts_symbol_key(symbol, tally.counts[symbol]);
    __syncthreads();
    for (unsigned symbol = threadIdx.x; symbol < TS_SYMBOLS; symbol += THREADS) {
        uint32_t key = shop.keys[symbol], rank = 0;
#pragma unroll 16
        for (unsigned other = 0; other < TS_SYMBOLS; other++)
            rank += shop.keys[other] < key;
        shop.tree.keys[rank] = key;
    }
    __syncthreads();
    if (threadIdx.x == 0)
        ts_shape_code(&shop.tree);
    __syncthreads();
    for (unsigned rank = threadIdx.x; rank < TS_SYMBOLS; rank += THREADS)
        shop.lengths[shop.tree.keys[rank] % (1 << TS_SYMBOL_BITS)] =
            ts_length_at_rank(&shop.tree, rank);
    __syncthreads();
    for (unsigned symbol = threadIdx.x; symbol < TS_SYMBOLS; symbol += THREADS) {
        uint32_t length = shop.lengths[symbol], code = shop.tree.first_code[length];
#pragma unroll 8
        for (unsigned other = 0; other < symbol; other++)
            code += shop.lengths[other] == length;
        shared.codes.symbol[symbol] = ts_code_bits(code, length);
    }
    __syncthreads();
    for (unsigned index = threadIdx.x; index < TS_SOURCES * TS_SPAN; index += THREADS)
        shared.codes.match[index] = ts_match_bits(&plan, &shared.codes, index);
    __syncthreads();
}

// One thread's share of Adler-32's two sums. The second counts each byte as often as there are
// bytes from it to the band's end.
struct Adler {
    uint32_t sum = 0;
    uint64_t weighted = 0;
    uint32_t excess = 0; // in `weighted`, which counts every channel as if it were the first

    __device__ void add(uint32_t pixel, uint32_t to_end) {
        uint32_t bytes = __vsadu4(pixel, 0);
        sum += bytes;
        weighted += uint64_t(bytes) * to_end;
        excess += __vsadu4(pixel >> 8, 0) + __vsadu4(__byte_perm(pixel, 0, 0x4332), 0);
    }

    __device__ uint32_t finish(uint32_t *partial) const {
        uint32_t low = block_sum(sum % TS_ADLER_MODULUS, partial) % TS_ADLER_MODULUS;
        return block_sum((weighted - excess) % TS_ADLER_MODULUS, partial) % TS_ADLER_MODULUS << 16 |
               low;
    }
};

template <bool FILTER, class Reader>
__device__ void put_span(const Reader &reader, const Span &span, const ts_codes &codes,
                         Stream &stream, Adler &adler) {
    constexpr int CHANNELS = Reader::CHANNELS;
    uint32_t to_end = (reader.band.rows - span.row) * ts_stream_row_bytes(&reader.plan);
    if (span.x == 0) {
        stream.put_one(codes.symbol[FILTER ? TS_FILTER_PAETH : 0]);
        if (FILTER && lane() == 0)
            adler.add(TS_FILTER_PAETH, to_end);
    }
    ts_parse parse = parse_span<!FILTER>(reader.plan, span);
    ts_bits bits[2];
#pragma unroll
    for (unsigned half = 0; half < 2; half++) {
        uint32_t i = half * WARP + lane(), pixel = span.own.half[half];
        adler.add(i < span.pixels ? pixel : 0, to_end - 1 - (span.x + i) * CHANNELS);
        bits[half] = parse.starts >> i & 1 ? ts_token_bits(&codes, &parse, i, pixel, CHANNELS) : 0;
    }
    stream.put(bits[0], bits[1]);
}

template <bool FILTER, class Reader>
__device__ void put_rows(const Reader &reader, const ts_codes &codes, Stream &stream,
                         Adler &adler) {
    uint32_t row_spans = reader.plan.row_spans, spans = reader.band.rows * row_spans;
    for (uint32_t turn = 0; turn < spans; turn += WARPS * TURN_SPANS) {
        // The shuffle tells the compiler that the warp agrees on all that follows from this.
        uint32_t first = turn + __shfl_sync(WHOLE_WARP, threadIdx.x / WARP, 0) * TURN_SPANS;
        uint32_t row = first / row_spans, x = first % row_spans * TS_SPAN;
        uint32_t before = FILTER && first < spans && x > 0 ? reader.filtered_before(row, x) : 0;
        for (uint32_t index = first; index < min(first + TURN_SPANS, spans); index++) {
            Span span = reader.span(row, x);
            if (FILTER) {
                filter_span(span, before);
                before = span.own.half[1];
            }
            put_span<FILTER>(reader, span, codes, stream, adler);
            x += TS_SPAN;
            if (x >= reader.plan.frame.width) {
                x = 0;
                row++;
            }
        }
        stream.end_turn();
    }
}

__device__ void put_header(const ts_runs_plan &plan, const ts_band &band, const ts_codes &codes,
                           Stream &stream) {
    static_assert(TS_FIXED_FIELDS + TS_SYMBOLS + TS_DISTANCE_SYMBOLS <= 2 * THREADS, "one put");
    auto field = [&](uint32_t index) {
        return index < ts_header_fields(&plan) ? ts_header_field(&plan, &band, &codes, index) : 0;
    };
    uint32_t index = threadIdx.x / WARP * 2 * WARP + lane();
    stream.put(field(index), field(index + WARP));
    stream.end_turn();
}

// Returns the bytes of the chunk's data. Zeros follow, to push out the last word and the CRC's.
__device__ uint32_t put_trailer(const ts_codes &codes, Stream &stream) {
    ts_bits trailer = ts_trailer_bits(&codes, stream.size());
    uint32_t bytes = (stream.size() + ts_bit_count(trailer)) / 8;
    stream.put_one(threadIdx.x < WARP ? trailer : ts_make_bits(0, 8));
    stream.end_turn();
    return bytes;
}

template <int CHANNELS, bool PLANAR>
__global__ void __launch_bounds__(THREADS, 4)
    code_bands(const ts_runs_plan plan, const ts_runs_round round) {
    __shared__ Shared shared;
    ts_band band = ts_band_at(&plan, round.first + blockIdx.x);
    Reader<CHANNELS, PLANAR> reader = {plan, band,
                                       ts_pixel_at(&plan.frame, band.picture, 0, band.top)};
    bool filter = sample_band(reader, shared);
    build_codes(plan, filter ? shared.workshop.filtered : shared.workshop.plain, shared);

    uint8_t *chunk = round.chunks + blockIdx.x * plan.chunk_bytes;
    uint32_t *words = reinterpret_cast<uint32_t *>(chunk);
    Stream stream(shared.stream, words + 2);
    Adler adler;
    put_header(plan, band, shared.codes, stream);
    if (filter)
        put_rows<true>(reader, shared.codes, stream, adler);
    else
        put_rows<false>(reader, shared.codes, stream, adler);
    uint32_t bytes = put_trailer(shared.codes, stream);

    if (threadIdx.x == 0) {
        ts_put_be32(chunk, bytes);
        words[1] = 'I' | 'D' << 8 | 'A' << 16 | 'T' << 24;
    }
    uint32_t crc = block_crc(words + 1, 4 + bytes, shared.crc, shared.partial);
    uint32_t sums = adler.finish(shared.partial);
    if (threadIdx.x == 0) {
        ts_put_be32(chunk + 8 + bytes, crc);
        *reinterpret_cast<uint2 *>(&round.bands[blockIdx.x]) =
            make_uint2(bytes + TS_PNG_CHUNK_BYTES, sums);
    }
}

// One block moves one band, in words that are aligned where they land.
__global__ void __launch_bounds__(THREADS)
    gather_bands(const ts_runs_round round, size_t chunk_bytes, uint8_t *files) {
    alignas(uint4) __shared__ ts_coded_band band;
    if (threadIdx.x == 0) // it comes over the bus, so in one load
        *reinterpret_cast<uint4 *>(&band) = *reinterpret_cast<uint4 *>(&round.bands[blockIdx.x]);
    __syncthreads();
    const uint8_t *from = round.chunks + blockIdx.x * chunk_bytes;
    uint8_t *to = files + band.offset;
    uint32_t lead = -band.offset % 4, words = (band.bytes - lead - 1) / 4;
    const uint32_t *source = reinterpret_cast<const uint32_t *>(from);
#pragma unroll 4
    for (uint32_t i = threadIdx.x; i < words; i += THREADS)
        reinterpret_cast<uint32_t *>(to + lead)[i] =
            __funnelshift_r(__ldg(source + i), __ldg(source + i + 1), 8 * lead);
    if (threadIdx.x < lead)
        to[threadIdx.x] = from[threadIdx.x];
    for (uint32_t i = lead + 4 * words + threadIdx.x; i < band.bytes + band.gap; i += THREADS)
        to[i] = i < band.bytes ? from[i] : 0;
}

} // namespace

trispawn_status ts_cuda_code_bands(trispawn_context *context, const ts_runs_plan *plan,
                                   const ts_runs_round *round) {
    bool planar = plan->frame.layout == TRISPAWN_LAYOUT_PLANAR;
    auto kernel = plan->frame.channels == 3 ? (planar ? code_bands<3, true> : code_bands<3, false>)
                                            : (planar ? code_bands<4, true> : code_bands<4, false>);
    kernel<<<round->count, THREADS, 0, ts_stream(context)>>>(*plan, *round);
    return ts_check_launch(context, "encoding");
}

// The copy engine crosses the bus, which leaves the multiprocessors to other streams.
trispawn_status ts_cuda_gather_bands(trispawn_context *context, const ts_runs_plan *plan,
                                     const ts_runs_round *round, uint8_t *to) {
    const ts_coded_band &last = round->bands[round->count - 1];
    size_t start = round->bands[0].offset, end = last.offset + last.bytes;
    uint8_t *files;
    TS_TRY(ts_reserve_with_room(context, TS_USE_ENCODE_ROUND, TS_SPACE_DEVICE, end, &files));
    gather_bands<<<round->count, THREADS, 0, ts_stream(context)>>>(*round, plan->chunk_bytes,
                                                                   files);
    TS_TRY(ts_check_launch(context, "gathering encoded bands"));
    return ts_gpu_copy(context, to + start, 0, files + start, 0, end - start, 1);
}

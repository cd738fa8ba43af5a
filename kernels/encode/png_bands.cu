// The run coder on the GPU; png_runs.h describes the method. One block takes one band from its
// pixels to a finished IDAT chunk.
#include "core/bytes.h"
#include "encode/bit_stream.cuh"
#include "encode/block_sums.cuh"
#include "encode/png_chunks.h"
#include "encode/png_rounds.h"
#include "encode/png_spans.cuh"

namespace {

constexpr unsigned THREADS = SUM_THREADS, WARPS = THREADS / WARP;
constexpr unsigned TURN_SPANS = 8; // that a warp codes between two barriers

constexpr unsigned TURN_BITS = TURN_SPANS * (1 + TS_SPAN * 4) * TS_MAX_CODE_BITS;

// A match to the left has up to 5 extra bits, and one of distance.
static_assert((1 + TS_SPARSE_ROW_CHANGES * 4) * TS_MAX_CODE_BITS +
                      (TS_SPARSE_ROW_CHANGES + TS_SPARSE_WIDTH * 4 / TS_LONGEST_MATCH) *
                          (TS_MAX_CODE_BITS + 6) <=
                  TURN_BITS,
              "a sparse row takes one turn");

using Stream = BitStream<WARPS, TURN_BITS>;

// The shuffle tells the compiler that the warp agrees on all that follows from this.
__device__ uint32_t warp_index() {
    return __shfl_sync(WHOLE_WARP, threadIdx.x / WARP, 0);
}

struct Workshop {
    ts_tally tallies[TS_MODE_SPARSE + 1];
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

// Counts every token of a band as sparse, and says whether it may be.
template <class Reader> __device__ bool tally_sparse(const Reader &reader, Shared &shared) {
    ts_tally &tally = shared.workshop.tallies[TS_MODE_SPARSE];
    auto on_run = [&](uint32_t bytes) {
        for (uint32_t i = lane(); i < ts_run_matches(bytes); i += WARP)
            atomicAdd(&tally.counts[ts_run_match_symbol(bytes, i)], 1);
    };
    auto on_span = [&](const Span &span, const ts_parse &parse) {
        uint32_t other_bits = 0;
        if (parse.starts)
            tally_span<Reader::CHANNELS>(reader.plan, span, parse, tally, other_bits);
    };
    if (threadIdx.x == 0)
        atomicAdd(&tally.counts[0], reader.band.rows); // the filter bytes
    uint32_t crowded = 0;
    for (uint32_t row = warp_index(); row < reader.band.rows; row += WARPS)
        crowded += walk_sparse_row(reader, row, on_run, on_span) > TS_SPARSE_ROW_CHANGES;
    return block_sum(crowded, shared.partial) == 0; // its barriers complete the tally
}

// Samples the band, and returns its cheapest mode with that mode's tally filled.
template <class Reader> __device__ ts_mode choose_mode(const Reader &reader, Shared &shared) {
    const ts_runs_plan &plan = reader.plan;
    ts_tally *tallies = shared.workshop.tallies;
    for (unsigned symbol = threadIdx.x; symbol < TS_SYMBOLS; symbol += THREADS)
        for (ts_tally &tally : shared.workshop.tallies)
            tally.counts[symbol] = 0;
    __syncthreads();
    uint32_t spans = reader.band.rows * plan.row_spans,
             samples = min(spans, uint32_t(TS_SAMPLE_SPANS));
    uint32_t other_bits[TS_SAMPLED_MODES] = {};
    ts_flatness own = {0, 0}; // the same in all of a warp
    for (unsigned i = warp_index(); i < samples; i += WARPS) {
        uint32_t index = ts_sampled_span(spans, i);
        Span span = reader.span(index / plan.row_spans, index % plan.row_spans * TS_SPAN);
        uint32_t before = span.x > 0 ? reader.paeth_before(span.row, span.x) : 0;
        auto tally = [&](ts_mode mode, const Span &pixels, const ts_parse &parse) {
            tally_span<Reader::CHANNELS>(plan, pixels, parse, tallies[mode], other_bits[mode]);
        };
        ts_parse plain = parse_span<true>(plan, span);
        tally(TS_MODE_PLAIN, span, plain);
        ts_add_flatness(&own, &plain, span.x);
        Span up = span;
        filter_up(up);
        tally(TS_MODE_UP, up, parse_span<false>(plan, up));
        filter_paeth(span, before);
        tally(TS_MODE_PAETH, span, parse_span<false>(plan, span));
        tally(TS_MODE_BYTES, span, all_literals(span));
    }
    __syncthreads();
    uint32_t costs[TS_SAMPLED_MODES];
#pragma unroll
    for (int mode = 0; mode < TS_SAMPLED_MODES; mode++)
        costs[mode] = tally_cost(tallies[mode], other_bits[mode], shared.partial);
    ts_flatness flatness = {block_sum(own.flat_spans, shared.partial) / WARP,
                            block_sum(own.copied_changes, shared.partial) / WARP};
    if (ts_looks_sparse(&plan, &flatness, samples, costs) && tally_sparse(reader, shared))
        return TS_MODE_SPARSE;
    return ts_cheapest_mode(costs);
}

// With so few symbols, counting the ones that come first is the quickest way to sort them, and to
// number the codes of one length.
__device__ void build_codes(const ts_runs_plan &plan, ts_mode mode, Shared &shared) {
    Workshop &shop = shared.workshop;
    for (unsigned symbol = threadIdx.x; symbol < TS_SYMBOLS; symbol += THREADS)
        shop.keys[symbol] =
            ts_symbol_key(symbol, shop.tallies[mode].counts[symbol], mode == TS_MODE_SPARSE);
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
        shared.codes.match[index] =
            ts_join_bits(ts_length_bits(&shared.codes, (index % TS_SPAN + 1) * plan.frame.channels),
                         plan.distance[index / TS_SPAN]);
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

// Puts the filter byte, if the span starts a row, and adds that and the span's bytes to the sums.
template <ts_mode MODE, class Reader>
__device__ void start_span(const Reader &reader, const Span &span, const ts_codes &codes,
                           Stream &stream, Adler &adler) {
    uint32_t to_end = (reader.band.rows - span.row) * ts_stream_row_bytes(&reader.plan);
    if (span.x == 0) {
        stream.put_one(codes.symbol[ts_filter_byte(MODE)]);
        if (ts_filter_byte(MODE) != 0 && lane() == 0)
            adler.add(ts_filter_byte(MODE), to_end);
    }
#pragma unroll
    for (unsigned half = 0; half < 2; half++) {
        uint32_t i = half * WARP + lane();
        adler.add(i < span.pixels ? span.own.half[half] : 0,
                  to_end - 1 - (span.x + i) * Reader::CHANNELS);
    }
}

template <int CHANNELS>
__device__ void put_tokens(const Span &span, const ts_parse &parse, const ts_codes &codes,
                           Stream &stream) {
    ts_bits bits[2];
#pragma unroll
    for (unsigned half = 0; half < 2; half++) {
        uint32_t i = half * WARP + lane(), pixel = span.own.half[half];
        bits[half] = parse.starts >> i & 1 ? ts_token_bits(&codes, &parse, i, pixel, CHANNELS) : 0;
    }
    stream.put(bits[0], bits[1]);
}

template <ts_mode MODE, class Reader>
__device__ void put_rows(const Reader &reader, const ts_codes &codes, Stream &stream,
                         Adler &adler) {
    uint32_t row_spans = reader.plan.row_spans, spans = reader.band.rows * row_spans;
    for (uint32_t turn = 0; turn < spans; turn += WARPS * TURN_SPANS) {
        uint32_t first = turn + warp_index() * TURN_SPANS;
        uint32_t row = first / row_spans, x = first % row_spans * TS_SPAN;
        uint32_t before =
            MODE >= TS_MODE_PAETH && first < spans && x > 0 ? reader.paeth_before(row, x) : 0;
        for (uint32_t index = first; index < min(first + TURN_SPANS, spans); index++) {
            Span span = reader.span(row, x);
            if (MODE == TS_MODE_UP)
                filter_up(span);
            if (MODE >= TS_MODE_PAETH) {
                filter_paeth(span, before);
                before = span.own.half[1];
            }
            start_span<MODE>(reader, span, codes, stream, adler);
            put_tokens<Reader::CHANNELS>(span,
                                         MODE == TS_MODE_BYTES
                                             ? all_literals(span)
                                             : parse_span<MODE == TS_MODE_PLAIN>(reader.plan, span),
                                         codes, stream);
            x += TS_SPAN;
            if (x >= reader.plan.frame.width) {
                x = 0;
                row++;
            }
        }
        stream.end_turn();
    }
}

// In each turn a warp takes one row.
template <class Reader>
__device__ void put_sparse_rows(const Reader &reader, const ts_codes &codes, Stream &stream,
                                Adler &adler) {
    auto on_run = [&](uint32_t bytes) {
        for (uint32_t first = 0, matches = ts_run_matches(bytes); first < matches; first += WARP) {
            uint32_t i = first + lane();
            stream.put(i < matches ? ts_run_match_bits(&reader.plan, &codes, bytes, i) : 0, 0);
        }
    };
    auto on_span = [&](const Span &span, const ts_parse &parse) {
        start_span<TS_MODE_SPARSE>(reader, span, codes, stream, adler);
        if (parse.starts)
            put_tokens<Reader::CHANNELS>(span, parse, codes, stream);
    };
    for (uint32_t turn = 0; turn < reader.band.rows; turn += WARPS) {
        uint32_t row = turn + warp_index();
        if (row < reader.band.rows)
            walk_sparse_row(reader, row, on_run, on_span);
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
__global__ void __launch_bounds__(THREADS, blocks_that_fit(4, sizeof(Shared)))
    code_bands(const ts_runs_plan plan, const ts_runs_round round) {
    __shared__ Shared shared;
    ts_band band = ts_band_at(&plan, round.first + blockIdx.x);
    Reader<CHANNELS, PLANAR> reader = {plan, band,
                                       ts_pixel_at(&plan.frame, band.picture, 0, band.top)};
    ts_mode mode = choose_mode(reader, shared);
    build_codes(plan, mode, shared);

    uint8_t *chunk = round.chunks + blockIdx.x * plan.chunk_bytes;
    uint32_t *words = reinterpret_cast<uint32_t *>(chunk);
    Stream stream(shared.stream, words + 2);
    Adler adler;
    put_header(plan, band, shared.codes, stream);
    if (mode == TS_MODE_SPARSE)
        put_sparse_rows(reader, shared.codes, stream, adler);
    else if (mode == TS_MODE_UP)
        put_rows<TS_MODE_UP>(reader, shared.codes, stream, adler);
    else if (mode == TS_MODE_BYTES)
        put_rows<TS_MODE_BYTES>(reader, shared.codes, stream, adler);
    else if (mode == TS_MODE_PAETH)
        put_rows<TS_MODE_PAETH>(reader, shared.codes, stream, adler);
    else
        put_rows<TS_MODE_PLAIN>(reader, shared.codes, stream, adler);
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

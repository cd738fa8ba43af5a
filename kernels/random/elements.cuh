// How the fill kernels turn words into elements, and find their places in a pitched array.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <curand_kernel.h>
#include <type_traits>

#include "random/fill.h"
#include "random/half.h"

static __device__ __forceinline__ uint4 philox_block(uint64_t seed, uint32_t low, uint32_t high) {
    constexpr uint32_t ALL = uint32_t(TRISPAWN_FILL_SUBSEQUENCE);
    return curand_Philox4x32_10({low, high, ALL, ALL}, {uint32_t(seed), uint32_t(seed >> 32)});
}

// The four words that follow the first `skip` of a block.
static __device__ __forceinline__ uint4 philox_four(uint64_t seed, uint64_t block, unsigned skip) {
    uint4 a = philox_block(seed, block, block >> 32);
    if (!skip)
        return a;
    uint4 b = philox_block(seed, block + 1, (block + 1) >> 32);
    return skip == 1   ? uint4{a.y, a.z, a.w, b.x}
           : skip == 2 ? uint4{a.z, a.w, b.x, b.y}
                       : uint4{a.w, b.x, b.y, b.z};
}

static __device__ __forceinline__ uint32_t make_integer(const ts_fill_job &job, uint32_t word,
                                                        uint64_t position) {
    if (!ts_is_doubtful(&job, word))
        return ts_rough_integer(&job, word);
    uint64_t block = ts_second_block(position);
    uint4 s = philox_block(job.seed, block, block >> 32);
    uint32_t second = position & 2 ? (position & 1 ? s.w : s.z) : (position & 1 ? s.y : s.x);
    return ts_exact_integer(&job, word, second);
}

// The four share one branch, and one block of second words.
static __device__ __forceinline__ uint4 make_integers(const ts_fill_job &job, uint4 w,
                                                      uint64_t position) {
    if (!ts_is_doubtful(&job, w.x) && !ts_is_doubtful(&job, w.y) && !ts_is_doubtful(&job, w.z) &&
        !ts_is_doubtful(&job, w.w))
        return {ts_rough_integer(&job, w.x), ts_rough_integer(&job, w.y),
                ts_rough_integer(&job, w.z), ts_rough_integer(&job, w.w)};
    uint4 s = philox_four(job.seed, ts_second_block(position), position % 4);
    return {ts_exact_integer(&job, w.x, s.x), ts_exact_integer(&job, w.y, s.y),
            ts_exact_integer(&job, w.z, s.z), ts_exact_integer(&job, w.w, s.w)};
}

constexpr int ANY_KIND = -1;

// Makes elements of one type. With a KIND, the distribution is known when it is compiled.
template <trispawn_element ELEMENT, int KIND = ANY_KIND> struct Maker {
    static constexpr bool NARROW =
        ELEMENT == TRISPAWN_ELEMENT_FLOAT16 || ELEMENT == TRISPAWN_ELEMENT_BFLOAT16;
    static constexpr trispawn_element TYPE = ELEMENT;
    using Element = std::conditional_t<NARROW, uint16_t, uint32_t>;

    static __device__ __forceinline__ float sample(const ts_fill_job &job, uint32_t word) {
        auto kind = KIND == ANY_KIND ? job.sampler.kind : trispawn_distribution_kind(KIND);
        const trispawn_sampler &sampler = job.sampler;
        if constexpr (NARROW && KIND == TRISPAWN_DISTRIBUTION_UNIFORM) // round() clamps tighter
            return sampler.base + trispawn_unit(word) * sampler.scale;
        return trispawn_sample_as(kind, &sampler, word);
    }

    // The same for four words. Normal values share one rare branch to the tail.
    static __device__ __forceinline__ float4 sample(const ts_fill_job &job, uint4 words) {
        if constexpr (KIND != TRISPAWN_DISTRIBUTION_NORMAL)
            return {sample(job, words.x), sample(job, words.y), sample(job, words.z),
                    sample(job, words.w)};
        const uint32_t each[] = {words.x, words.y, words.z, words.w};
        float x[4], w[4], gain[4];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            w[i] = trispawn_normal_fold(each[i], &x[i]);
            gain[i] = trispawn_normal_centre(w[i]);
        }
        if (fmaxf(fmaxf(w[0], w[1]), fmaxf(w[2], w[3])) >= TRISPAWN_NORMAL_TAIL) {
#pragma unroll
            for (int i = 0; i < 4; i++)
                if (w[i] >= TRISPAWN_NORMAL_TAIL)
                    gain[i] = trispawn_normal_tail(w[i]);
        }
        auto value = [&](int i) {
            return fmaf(x[i] * gain[i], job.sampler.scale, job.sampler.base);
        };
        return {value(0), value(1), value(2), value(3)};
    }

    // Two 16-bit elements, the first in the low half.
    static __device__ __forceinline__ uint32_t round(const ts_fill_job &job, float first,
                                                     float second) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
        // Turing cannot compare 16-bit values. The bounds are such values, so clamping may come
        // first.
        auto narrow = [&](float value) -> uint32_t {
            value = trispawn_clamp(value, job.least, job.most);
            return ELEMENT == TRISPAWN_ELEMENT_FLOAT16 ? ts_to_float16(value)
                                                       : ts_to_bfloat16(value);
        };
        return narrow(first) | narrow(second) << 16;
#else
        auto pair = [](float low, float high) {
            if constexpr (ELEMENT == TRISPAWN_ELEMENT_FLOAT16)
                return __floats2half2_rn(low, high);
            else
                return __floats2bfloat162_rn(low, high);
        };
        auto both = __hmin2(__hmax2(pair(first, second), pair(job.least, job.least)),
                            pair(job.most, job.most));
        return reinterpret_cast<const uint32_t &>(both);
#endif
    }

    // `position` is the word's in the stream.
    static __device__ __forceinline__ Element one(const ts_fill_job &job, uint32_t word,
                                                  uint64_t position) {
        if constexpr (NARROW)
            return round(job, sample(job, word), 0);
        else if constexpr (ELEMENT == TRISPAWN_ELEMENT_FLOAT32)
            return __float_as_uint(sample(job, word));
        else if constexpr (ELEMENT == TRISPAWN_ELEMENT_INT32)
            return make_integer(job, word, position);
        else
            return word;
    }

    // Four elements, packed for one store.
    static __device__ __forceinline__ auto four(const ts_fill_job &job, uint4 w,
                                                uint64_t position) {
        if constexpr (ELEMENT == TRISPAWN_ELEMENT_WORD) {
            return w;
        } else if constexpr (ELEMENT == TRISPAWN_ELEMENT_INT32) {
            return make_integers(job, w, position);
        } else {
            float4 v = sample(job, w);
            if constexpr (NARROW)
                return uint2{round(job, v.x, v.y), round(job, v.z, v.w)};
            else
                return v;
        }
    }
};

// Calls launch(Maker{}) with the maker for the job's elements.
template <int KIND, class Launch> void with_maker(const ts_fill_job &job, Launch launch) {
    if (job.element == TRISPAWN_ELEMENT_FLOAT32)
        launch(Maker<TRISPAWN_ELEMENT_FLOAT32, KIND>{});
    else if (job.element == TRISPAWN_ELEMENT_FLOAT16)
        launch(Maker<TRISPAWN_ELEMENT_FLOAT16, KIND>{});
    else if (job.element == TRISPAWN_ELEMENT_BFLOAT16)
        launch(Maker<TRISPAWN_ELEMENT_BFLOAT16, KIND>{});
    else if (job.element == TRISPAWN_ELEMENT_INT32)
        launch(Maker<TRISPAWN_ELEMENT_INT32>{});
    else
        launch(Maker<TRISPAWN_ELEMENT_WORD>{});
}

// Walks over every `stride`-th element of the array, with no division after the first.
template <class Element> struct Cursor {
    char *address;
    uint64_t column, columns, column_step;
    size_t step_bytes, padding;

    __device__ Cursor(const ts_fill_job &job, uint64_t at, uint64_t stride) : columns(job.columns) {
        uint64_t row = at / columns, row_step = stride / columns;
        column = at - row * columns;
        column_step = stride - row_step * columns;
        address = job.data + row * job.row_pitch + column * sizeof(Element);
        step_bytes = row_step * job.row_pitch + column_step * sizeof(Element);
        padding = job.row_pitch - columns * sizeof(Element);
    }

    __device__ Cursor by_ones() const {
        Cursor copy = *this;
        copy.column_step = 1;
        copy.step_bytes = sizeof(Element);
        return copy;
    }

    __device__ void advance() {
        address += step_bytes;
        column += column_step;
        if (column >= columns) {
            column -= columns;
            address += padding;
        }
    }

    __device__ void put(Element element) {
        *reinterpret_cast<Element *>(address) = element;
        advance();
    }
};

// Sums over a block of threads: plain ones, and PNG's CRC-32.
#pragma once

#include "core/runtime.cuh"

constexpr unsigned SUM_THREADS = 256;

// Every thread gets all the threads' values combined. `partial` is a word of shared memory a warp.
template <class Combine>
static __device__ uint32_t block_reduce(uint32_t value, uint32_t *partial, Combine combine) {
    for (unsigned step = WARP / 2; step > 0; step /= 2)
        value = combine(value, __shfl_xor_sync(WHOLE_WARP, value, step));
    __syncthreads();
    if (threadIdx.x % WARP == 0)
        partial[threadIdx.x / WARP] = value;
    __syncthreads();
    value = partial[0];
    for (unsigned warp = 1; warp < SUM_THREADS / WARP; warp++)
        value = combine(value, partial[warp]);
    return value;
}

static __device__ uint32_t block_sum(uint32_t value, uint32_t *partial) {
    return block_reduce(value, partial, [](uint32_t a, uint32_t b) { return a + b; });
}

// A CRC is the message's remainder as a polynomial, with x^0 in the top bit. It is linear, so each
// thread can take every 256th word by Horner's rule, and the loads coalesce.
static constexpr __host__ __device__ uint32_t crc_times_x(uint32_t value, unsigned power) {
    for (unsigned i = 0; i < power; i++)
        value = value >> 1 ^ (value & 1 ? 0xEDB88320u : 0);
    return value;
}

static constexpr __host__ __device__ uint32_t crc_multiply(uint32_t a, uint32_t b) {
    uint32_t product = 0;
    for (; a; a <<= 1, b = crc_times_x(b, 1))
        product ^= a >> 31 ? b : 0;
    return product;
}

struct CrcPowers {
    uint32_t of_word[SUM_THREADS]; // x^(32 * (i + 1))
    constexpr CrcPowers() : of_word() {
        for (uint32_t i = 0, power = 1u << 31; i < SUM_THREADS; i++)
            of_word[i] = power = crc_times_x(power, 32);
    }
};
static __device__ const CrcPowers CRC_POWERS;

// Each byte of a word times the stride, x^(32 * SUM_THREADS).
struct CrcTables {
    uint32_t by_byte[4][256];
};

// Every thread gets the CRC of `bytes` (4 or more), which the block may just have written.
static __device__ uint32_t block_crc(const uint32_t *message, uint32_t bytes, CrcTables &tables,
                                     uint32_t *partial) {
    static_assert(SUM_THREADS == 256, "one thread fills one entry of each table");
    __syncthreads();
    uint32_t entry = crc_multiply(threadIdx.x << 24, CRC_POWERS.of_word[SUM_THREADS - 1]);
    for (int byte = 3; byte >= 0; byte--, entry = crc_times_x(entry, 8))
        tables.by_byte[byte][threadIdx.x] = entry;
    __syncthreads();
    // Thread t ends on the word that is t from the end. A CRC starts by inverting the first word.
    int words = int(bytes / 4), last = words - 1 - int(threadIdx.x);
    uint32_t sum = 0;
#pragma unroll 4
    for (int i = last & (SUM_THREADS - 1); i <= last; i += SUM_THREADS)
        sum = tables.by_byte[0][sum & 0xFF] ^ tables.by_byte[1][sum >> 8 & 0xFF] ^
              tables.by_byte[2][sum >> 16 & 0xFF] ^ tables.by_byte[3][sum >> 24] ^
              (i == 0 ? ~message[i] : message[i]);
    uint32_t crc = block_reduce(crc_multiply(sum, CRC_POWERS.of_word[threadIdx.x]), partial,
                                [](uint32_t a, uint32_t b) { return a ^ b; });
    for (uint32_t i = bytes & ~3u; i < bytes; i++)
        crc = crc_times_x(crc ^ reinterpret_cast<const uint8_t *>(message)[i], 8);
    return ~crc;
}

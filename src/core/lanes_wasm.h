/* The part of lanes.h for WebAssembly, where eight lanes are two vectors of 128 bits. */
#ifndef TS_CORE_LANES_WASM_H
#define TS_CORE_LANES_WASM_H

#include <wasm_simd128.h>

#define TS_LOW(a) ((v128_t)__builtin_shufflevector(a, a, 0, 1, 2, 3))
#define TS_HIGH(a) ((v128_t)__builtin_shufflevector(a, a, 4, 5, 6, 7))
#define TS_BY_HALVES(f, a) ts_join(f(TS_LOW(a)), f(TS_HIGH(a)))
#define TS_BY_HALVES2(f, a, b) ts_join(f(TS_LOW(a), TS_LOW(b)), f(TS_HIGH(a), TS_HIGH(b)))
#define TS_BY_HALVES3(f, a, b, c)                                                                  \
    ts_join(f(TS_LOW(a), TS_LOW(b), TS_LOW(c)), f(TS_HIGH(a), TS_HIGH(b), TS_HIGH(c)))

TS_INLINE ts_int_lanes ts_join(v128_t low, v128_t high) {
    return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
}

#ifdef __wasm_relaxed_simd__

/* Apart from madd, these differ between processors only for values that they are never given. */
#define ts_quad_fma wasm_f32x4_relaxed_madd
#define ts_quad_to_int wasm_i32x4_relaxed_trunc_f32x4
#define ts_quad_select wasm_i32x4_relaxed_laneselect

#else

#define ts_quad_to_int wasm_i32x4_trunc_sat_f32x4
#define ts_quad_select wasm_v128_bitselect

/* The lower two lanes in double, where the product is exact. */
TS_INLINE v128_t ts_wide_madd(v128_t a, v128_t b, v128_t c) {
    return wasm_f64x2_add(
        wasm_f64x2_mul(wasm_f64x2_promote_low_f32x4(a), wasm_f64x2_promote_low_f32x4(b)),
        wasm_f64x2_promote_low_f32x4(c));
}

/* The same, rounded to odd as in trispawn_fma. */
TS_INLINE v128_t ts_odd_madd(v128_t a, v128_t b, v128_t c) {
    typedef double pair __attribute__((vector_size(16)));
    typedef int64_t pair_bits __attribute__((vector_size(16)));
    pair product = (pair)wasm_f64x2_promote_low_f32x4(a) * (pair)wasm_f64x2_promote_low_f32x4(b);
    pair addend = (pair)wasm_f64x2_promote_low_f32x4(c), sum = product + addend;
    pair part = sum - product, outward = ((product - (sum - part)) + (addend - part)) * sum;
    return (v128_t)(((pair_bits)sum + (outward < 0)) | (((outward < 0) | (outward > 0)) & 1));
}

TS_INLINE v128_t ts_upper_pair(v128_t a) {
    return wasm_i64x2_shuffle(a, a, 1, 1);
}

TS_INLINE v128_t ts_narrow_pairs(v128_t low, v128_t high) {
    return wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero(low), wasm_f32x4_demote_f64x2_zero(high),
                              0, 2);
}

/* Rounding twice goes wrong only where the double lies halfway between two floats. For a normal
 * float, that is where its last 29 bits are a one and zeros. */
TS_INLINE v128_t ts_quad_fma(v128_t a, v128_t b, v128_t c) {
    v128_t a_up = ts_upper_pair(a), b_up = ts_upper_pair(b), c_up = ts_upper_pair(c);
    v128_t low = ts_wide_madd(a, b, c), high = ts_wide_madd(a_up, b_up, c_up);
    v128_t rounded = ts_narrow_pairs(low, high);
    v128_t halfway = wasm_i32x4_eq(wasm_i32x4_shl(wasm_i32x4_shuffle(low, high, 0, 2, 4, 6), 3),
                                   wasm_i32x4_const_splat(INT32_MIN));
    /* From the least subnormal up to the least normal, which a subnormal may have rounded to. */
    v128_t tiny =
        wasm_i32x4_lt(wasm_i32x4_add(wasm_f32x4_abs(rounded), wasm_i32x4_const_splat(INT32_MAX)),
                      wasm_i32x4_const_splat(INT32_MIN + 0x800000));
    if (__builtin_expect(wasm_v128_any_true(halfway | tiny), 0))
        return ts_narrow_pairs(ts_odd_madd(a, b, c), ts_odd_madd(a_up, b_up, c_up));
    return rounded;
}

#endif

TS_INLINE ts_int_lanes ts_to_int(ts_lanes a) {
    return TS_BY_HALVES(ts_quad_to_int, a);
}
TS_INLINE ts_lanes ts_lanes_sqrt(ts_lanes a) {
    return (ts_lanes)TS_BY_HALVES(wasm_f32x4_sqrt, a);
}
TS_INLINE ts_word_lanes ts_gather(const uint32_t *table, ts_int_lanes index) {
    ts_word_lanes words;
    TS_UNROLL
    for (int lane = 0; lane < TS_LANES; lane++)
        words[lane] = table[index[lane]];
    return words;
}
TS_INLINE ts_lanes ts_lanes_fma(ts_lanes a, ts_lanes b, ts_lanes c) {
    return (ts_lanes)TS_BY_HALVES3(ts_quad_fma, a, b, c);
}
/* In this order, each treats zeros as x86's instruction does, and becomes that instruction. */
TS_INLINE ts_lanes ts_lanes_min(ts_lanes a, ts_lanes b) {
    return (ts_lanes)TS_BY_HALVES2(wasm_f32x4_pmin, b, a);
}
TS_INLINE ts_lanes ts_lanes_max(ts_lanes a, ts_lanes b) {
    return (ts_lanes)TS_BY_HALVES2(wasm_f32x4_pmax, b, a);
}
TS_INLINE ts_lanes ts_lanes_trunc(ts_lanes a) {
    return (ts_lanes)TS_BY_HALVES(wasm_f32x4_trunc, a);
}
TS_INLINE ts_int_lanes ts_round(ts_lanes a) {
    return ts_to_int((ts_lanes)TS_BY_HALVES(wasm_f32x4_nearest, a));
}
TS_INLINE uint32_t ts_negative_lanes(ts_int_lanes a) {
    return wasm_i16x8_bitmask(wasm_i16x8_narrow_i32x4(TS_LOW(a), TS_HIGH(a)));
}

/* A swizzle gives 0 for a byte's index that is out of its range. */
TS_INLINE ts_int_lanes ts_look_up(ts_int_lanes table, ts_int_lanes index) {
    ts_int_lanes bytes = index * 0x04040404 + 0x03020100, upper_bytes = bytes ^ 0x10101010;
    ts_int_lanes lower = ts_join(TS_LOW(table), TS_LOW(table)),
                 upper = ts_join(TS_HIGH(table), TS_HIGH(table));
    return TS_BY_HALVES2(wasm_i8x16_swizzle, lower, bytes) |
           TS_BY_HALVES2(wasm_i8x16_swizzle, upper, upper_bytes);
}

TS_INLINE ts_lanes ts_pick(ts_int_lanes sign, ts_lanes negative, ts_lanes otherwise) {
    ts_int_lanes mask = sign >> 31;
    return (ts_lanes)TS_BY_HALVES3(ts_quad_select, negative, otherwise, mask);
}

TS_INLINE v128_t ts_bytes_by_pixel(v128_t red_green, v128_t blue_alpha) {
    v128_t bytes = wasm_u8x16_narrow_i16x8(red_green, blue_alpha);
    return wasm_i8x16_shuffle(bytes, bytes, 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
}

TS_INLINE ts_int_lanes ts_pack(ts_lanes red, ts_lanes green, ts_lanes blue, ts_int_lanes alpha) {
    ts_int_lanes r = ts_round(red), g = ts_round(green), b = ts_round(blue);
    ts_int_lanes red_green = TS_BY_HALVES2(wasm_i16x8_narrow_i32x4, r, g),
                 blue_alpha = TS_BY_HALVES2(wasm_i16x8_narrow_i32x4, b, alpha);
    return TS_BY_HALVES2(ts_bytes_by_pixel, red_green, blue_alpha);
}

/* From 24 bytes of RGB to packed pixels, whose alpha is 255, and back. */
TS_INLINE ts_int_lanes ts_load_rgb(const uint8_t *from) {
    const v128_t opaque = wasm_u8x16_const_splat(255);
    return ts_join(wasm_i8x16_shuffle(wasm_v128_load(from), opaque, 0, 1, 2, 16, 3, 4, 5, 16, 6, 7,
                                      8, 16, 9, 10, 11, 16),
                   wasm_i8x16_shuffle(wasm_v128_load(from + 8), opaque, 4, 5, 6, 16, 7, 8, 9, 16,
                                      10, 11, 12, 16, 13, 14, 15, 16));
}
TS_INLINE void ts_store_rgb(uint8_t *to, ts_int_lanes packed) {
    v128_t low = TS_LOW(packed), high = TS_HIGH(packed);
    wasm_v128_store(
        to, wasm_i8x16_shuffle(low, high, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 16, 17, 18, 20));
    wasm_v128_store64_lane(
        to + 16, wasm_i8x16_shuffle(high, high, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0, 0, 0, 0, 0),
        0);
}

#endif

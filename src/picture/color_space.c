#include "picture/color_space.h"

#include "core/linkage.h"
#include "core/precise.h"

/* clang-format off */
#define D65 {0.3127, 0.3290}
#define ILLUMINANT_C {0.310, 0.316}

/* By their numbers in H.273. */
static const ts_primaries PRIMARIES[] = {
    [1] = {D65, {0.640, 0.330}, {0.300, 0.600}, {0.150, 0.060}},             /* BT.709 and sRGB */
    [4] = {ILLUMINANT_C, {0.670, 0.330}, {0.210, 0.710}, {0.140, 0.080}},    /* NTSC of 1953 */
    [5] = {D65, {0.640, 0.330}, {0.290, 0.600}, {0.150, 0.060}},             /* BT.601, 625 lines */
    [6] = {D65, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}},             /* BT.601, 525 lines */
    [7] = {D65, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}},             /* SMPTE 240 */
    [8] = {ILLUMINANT_C, {0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}},    /* film */
    [9] = {D65, {0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}},             /* BT.2020 */
    [11] = {{0.314, 0.351}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}, /* DCI-P3 */
    [12] = {D65, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}},            /* Display P3 */
    [22] = {D65, {0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}},            /* EBU 3213 */
};
/* clang-format on */

void ts_set_cicp(ts_color_space *colors, uint32_t primaries, uint32_t transfer) {
    enum { GAMMA_22 = 4, GAMMA_28 = 5, LINEAR = 8, PQ = 16, CINEMA = 17, HLG = 18 };
    static const double GAMMAS[] = {
        [GAMMA_22] = 2.2, [GAMMA_28] = 2.8, [LINEAR] = 1, [CINEMA] = 2.6};
    if (primaries < TS_COUNT_OF(PRIMARIES))
        colors->primaries = PRIMARIES[primaries];
    if (transfer < TS_COUNT_OF(GAMMAS))
        colors->gamma = GAMMAS[transfer];
    /* The curves of BT.709 and its kin describe cameras. Their pictures are shown as sRGB's are. */
    colors->transfer = transfer == PQ    ? TS_TRANSFER_PQ
                       : transfer == HLG ? TS_TRANSFER_HLG
                                         : TS_TRANSFER_SRGB;
}

ts_primaries ts_primaries_of(const ts_color_space *colors) {
    return colors->primaries.white.y > 0 ? colors->primaries : PRIMARIES[1];
}

/* The two curves of BT.2100, in candelas a square metre; HLG's on its reference display. */
static double pq_luminance(double sample) {
    double power = ts_pow(sample, 1 / 78.84375);
    double ratio = (power - 0.8359375) / (18.8515625 - 18.6875 * power);
    return 10000 * ts_pow(ratio, 1 / 0.1593017578125);
}

static double hlg_luminance(double sample) {
    double scene = sample <= 0.5 ? sample * sample / 3
                                 : (ts_exp((sample - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return 1000 * ts_pow(scene, 1.2);
}

double ts_linear_light(const ts_color_space *colors, double sample) {
    static const double HDR_WHITE = 203; /* of paper, by BT.2408; what is brighter is clipped */
    if (colors->narrow_range)
        sample = (sample * 255 - 16) / 219;
    sample = fmin(fmax(sample, 0), 1);
    if (colors->gamma > 0)
        return ts_pow(sample, colors->gamma);
    if (colors->transfer == TS_TRANSFER_PQ)
        return fmin(pq_luminance(sample) / HDR_WHITE, 1);
    if (colors->transfer == TS_TRANSFER_HLG)
        return fmin(hlg_luminance(sample) / HDR_WHITE, 1);
    return ts_srgb_light(sample);
}

/* The waves of a scene's turbulence. They follow from its seed and its layer's name. */
#include "move/eddies.h"

#include <trispawn/math/generators.h>

#include "core/trig.h"

/* The far end of the plain arrays' subsequence, which no array reaches. */
#define FIRST_BLOCK (UINT64_MAX - TS_WAVES)

/* Three eighths of a half turn apart, so that no two shears in a row are alike. The wavelengths
 * share out the octave and a half round twice the eddies' size. */
static ts_wave wave_of(const trispawn_spawn_desc *scene, unsigned k) {
    unsigned words[4];
    trispawn_philox(scene->seed, TRISPAWN_FILL_SUBSEQUENCE, FIRST_BLOCK + k, words);
    float turn = (float)(3 * k) + (float)(words[0] >> 24) / 256;
    float octave = ((float)k + (float)(words[1] >> 24) / 256) / TS_WAVES - 0.5f;
    float sine, cosine;
    trispawn_sincos_degrees(turn * (180.0f / TS_WAVES), &sine, &cosine);
    double number = trispawn_exp2(1.5f * octave) / (2.0 * scene->turbulence.size);
    ts_wave wave = {cosine * number, sine * number, words[2] * 0x1p-32, 0, 0, 0};
    if (scene->wrap) { /* a whole number of waves, and not none, fits the frame */
        double across = rint(wave.kx * scene->width), down = rint(wave.ky * scene->height);
        bool none = across == 0 && down == 0, wide = fabs(wave.kx) > fabs(wave.ky);
        wave.kx = (none ? wide : across) / scene->width;
        wave.ky = (none ? !wide : down) / scene->height;
    }
    /* The field rises, as hot air does. Rounding to whole cycles keeps the period and reshapes it.
     */
    wave.cycles =
        copysign(TS_MAX(rint(fabs(wave.ky) * TS_RISE * scene->turbulence.size), 1), wave.ky);
    /* Eight such waves have a root-mean-square speed of twice the amplitude. */
    double amplitude = scene->turbulence.speed / 2 / sqrt(wave.kx * wave.kx + wave.ky * wave.ky);
    wave.vx = (float)(-wave.ky * amplitude);
    wave.vy = (float)(wave.kx * amplitude);
    return wave;
}

double ts_rate_in_loop(double rate, uint32_t loop) {
    return loop && rate != 0 ? copysign(TS_MAX(rint(fabs(rate) * loop), 1), rate) / loop : rate;
}

ts_eddies ts_eddies_of(const trispawn_spawn_desc *scene) {
    const trispawn_turbulence *turbulence = &scene->turbulence;
    ts_eddies eddies = {0};
    if (turbulence->speed == 0)
        return eddies;
    eddies.turnover = (double)turbulence->size / turbulence->speed;
    eddies.rate =
        turbulence->period > 0 ? ts_rate_in_loop(1.0 / turbulence->period, scene->loop) : 0;
    for (unsigned k = 0; k < TS_WAVES; k++)
        eddies.waves[k] = wave_of(scene, k);
    return eddies;
}

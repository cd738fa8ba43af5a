/* Converts a picture's samples to sRGB in place, through Little CMS. */
#include <errno.h>
#include <lcms2.h>
#include <math.h>

#include "picture/decode.h"

/* Linear light in fixed point, to a tenth of a level near black. What a channel adds is clamped to
 * REACH, which even XYZ's primaries are within, and raised by as much to be positive. A word holds
 * red, green and blue, so that one addition serves all three, and their sums need no clamp. */
enum { WHITE = 1 << 15, REACH = 4 * WHITE, BLACK_SUM = 3 * REACH, MAX_SUM = 6 * REACH };
enum { FIELD_BITS = 20 };
_Static_assert(MAX_SUM < 1 << FIELD_BITS, "a sum stays in its field");

enum { TASK_PIXELS = 1 << 16, ROUND_TASKS = 64 };

static const ts_color_space SRGB = {0}, GAMMA_22 = {.gamma = 2.2}, LINEAR = {.gamma = 1};

typedef struct conversion {
    ts_picture_file *file;
    trispawn_picture *picture;
    cmsHPROFILE source;
    bool grey;               /* the profile's one curve serves each channel */
    cmsHTRANSFORM to_linear; /* floats, to sRGB's primaries without clipping */
    cmsHTRANSFORM to_srgb;   /* the samples as they are; or else the two tables below */
    uint64_t (*light)[3];    /* [level][channel]: the light that it adds */
    uint8_t *levels;         /* [MAX_SUM + 1]: sRGB's level of a sum */
    size_t first;            /* the pixel at which this round of tasks starts */
} conversion;

static cmsToneCurve *curve_of(const ts_color_space *colors) {
    enum { POINTS = 4096 };
    if (colors->gamma > 0 && !colors->narrow_range)
        return cmsBuildGamma(NULL, colors->gamma);
    uint16_t light[POINTS];
    for (int i = 0; i < POINTS; i++)
        light[i] = (uint16_t)(ts_linear_light(colors, i / (POINTS - 1.0)) * UINT16_MAX + 0.5);
    return cmsBuildTabulatedToneCurve16(NULL, POINTS, light);
}

static cmsHPROFILE profile_of(const ts_color_space *colors) {
    if (colors->icc)
        return cmsOpenProfileFromMem(colors->icc, (cmsUInt32Number)colors->icc_bytes);
    ts_primaries xy = ts_primaries_of(colors);
    cmsCIExyY white = {xy.white.x, xy.white.y, 1};
    cmsCIExyYTRIPLE corners = {
        {xy.red.x, xy.red.y, 1}, {xy.green.x, xy.green.y, 1}, {xy.blue.x, xy.blue.y, 1}};
    cmsToneCurve *curve = curve_of(colors), *curves[] = {curve, curve, curve};
    cmsHPROFILE profile = curve ? cmsCreateRGBProfile(&white, &corners, curves) : NULL;
    cmsFreeToneCurve(curve);
    return profile;
}

/* It closes `target`. The result is NULL if the source is damaged or does not suit the format. */
static cmsHTRANSFORM transform_to(cmsHPROFILE source, cmsUInt32Number from, cmsHPROFILE target,
                                  cmsUInt32Number to) {
    if (!target)
        return NULL;
    cmsHTRANSFORM transform = cmsCreateTransform(source, from, target, to, INTENT_PERCEPTUAL, 0);
    (void)cmsCloseProfile(target);
    return transform;
}

static void light_of(const conversion *work, const float samples[3], float light[3]) {
    float greys[3][3];
    cmsDoTransform(work->to_linear, samples, work->grey ? *greys : light, work->grey ? 3 : 1);
    for (int c = 0; work->grey && c < 3; c++)
        light[c] = greys[c][1];
}

/* Profiles of one space differ in their names and their rounding, so a lattice of colours decides:
 * each must be within a level, give or take the rounding of the primaries. */
static bool acts_as(const conversion *work, const ts_color_space *known) {
    static const float LEVELS[] = {0, 12, 40, 96, 176, 255};
    const size_t count = TS_COUNT_OF(LEVELS);
    double least[TS_COUNT_OF(LEVELS)], most[TS_COUNT_OF(LEVELS)];
    for (size_t k = 0; k < count; k++) {
        least[k] = ts_linear_light(known, LEVELS[k] / 255 - 1 / 255.0);
        most[k] = ts_linear_light(known, LEVELS[k] / 255 + 1 / 255.0);
    }
    for (size_t i = 0; i < count * count * count; i++) {
        const size_t at[] = {i % count, i / count % count, i / count / count};
        float samples[] = {LEVELS[at[0]] / 255, LEVELS[at[1]] / 255, LEVELS[at[2]] / 255};
        float light[3];
        light_of(work, samples, light);
        double slack = 1e-4 + 0.005 * fmaxf(fmaxf(light[0], light[1]), light[2]);
        for (int c = 0; c < 3; c++)
            if (light[c] < least[at[c]] - slack || light[c] > most[at[c]] + slack)
                return false;
    }
    return true;
}

/* With only curves and a matrix, as in nearly every camera's profile, each channel adds its own
 * light. Tables of that are several times as fast as Little CMS, and keep 16 bits exact. */
static bool is_additive(const conversion *work) {
    return work->grey ||
           !(cmsIsTag(work->source, cmsSigAToB0Tag) || cmsIsTag(work->source, cmsSigDToB0Tag));
}

static uint64_t pack_light(const float light[3], const float less[3]) {
    uint64_t word = 0;
    for (int c = 0; c < 3; c++) {
        float added = fminf(fmaxf((light[c] - less[c]) * WHITE, -REACH), REACH);
        word |= (uint64_t)(lrintf(added) + REACH) << c * FIELD_BITS;
    }
    return word;
}

static void list_levels(uint8_t *levels /* [MAX_SUM + 1], zeroed */) {
    size_t end = MAX_SUM + 1;
    for (int level = 255; level > 0; level--) {
        size_t start =
            BLACK_SUM + (size_t)ceil(ts_linear_light(&SRGB, (level - 0.5) / 255) * WHITE);
        memset(levels + start, level, end - start);
        end = start;
    }
}

static trispawn_status make_tables(conversion *work) {
    static const float NONE[3] = {0};
    uint32_t full = ts_full_sample(work->file->wide);
    work->light = calloc(full + 1, sizeof *work->light);
    work->levels = calloc(MAX_SUM + 1, 1);
    if (!work->light || !work->levels)
        return ts_no_memory_for(work->file);
    float black[3], light[3]; /* black's own light is counted with red alone */
    light_of(work, NONE, black);
    /* A picture with fewer pixels than levels needs only the levels that it has. */
    size_t pixels = ts_pixel_count(work->picture);
    for (size_t i = 0; i < TS_MIN(pixels, full + 1); i++)
        for (size_t channel = 0; channel < 3; channel++) {
            size_t level =
                pixels > full ? i
                              : ts_sample(work->picture->pixels, work->file->wide, i * 4 + channel);
            float samples[3] = {0};
            samples[channel] = (float)level / (float)full;
            light_of(work, samples, light);
            work->light[level][channel] = pack_light(light, channel == 0 ? NONE : black);
        }
    list_levels(work->levels);
    return TRISPAWN_OK;
}

TS_INLINE void look_up(const conversion *work, bool wide, uint8_t *pixels, size_t count) {
    uint64_t(*light)[3] = work->light;
    const uint8_t *levels = work->levels;
    for (size_t at = 0; at < count * 4; at += 4) {
        uint64_t sums = 0;
        TS_UNROLL
        for (size_t c = 0; c < 3; c++)
            sums += light[ts_sample(pixels, wide, at + c)][c];
        TS_UNROLL
        for (size_t c = 0; c < 3; c++, sums >>= FIELD_BITS) {
            uint32_t level = levels[sums % (1 << FIELD_BITS)];
            ts_set_sample(pixels, wide, at + c, wide ? level << 8 : level);
        }
    }
}

static void convert_part(void *user, size_t task, uint32_t worker) {
    (void)worker;
    const conversion *work = user;
    const ts_picture_file *file = work->file;
    size_t first = work->first + task * TASK_PIXELS;
    size_t count = TS_MIN(ts_pixel_count(work->picture) - first, TASK_PIXELS);
    uint8_t *pixels = work->picture->pixels + first * ts_bytes_per_pixel(file);
    if (work->to_srgb)
        cmsDoTransform(work->to_srgb, pixels, pixels, (cmsUInt32Number)count);
    else if (file->wide)
        look_up(work, true, pixels, count);
    else
        look_up(work, false, pixels, count);
    for (size_t i = 0; file->cmyk && i < count; i++)
        ts_set_sample(pixels, file->wide, i * 4 + 3, ts_full_sample(file->wide));
}

/* Leaves neither a transform nor tables if the samples are to stay as they are. As in viewers, they
 * do if the profile is damaged or of another colour model. */
static trispawn_status prepare(conversion *work) {
    const ts_picture_file *file = work->file;
    cmsUInt32Number rgba = file->wide ? TYPE_RGBA_16 : TYPE_RGBA_8;
    cmsUInt32Number cmyk = file->wide ? TYPE_CMYK_16_REV : TYPE_CMYK_8_REV;
    errno = 0;
    work->source = profile_of(&file->colors);
    if (work->source && !file->cmyk) {
        work->grey = cmsGetColorSpace(work->source) == cmsSigGrayData;
        work->to_linear = transform_to(work->source, work->grey ? TYPE_GRAY_FLT : TYPE_RGB_FLT,
                                       profile_of(&LINEAR), TYPE_RGB_FLT);
    }
    if (work->to_linear && (acts_as(work, &SRGB) || acts_as(work, &GAMMA_22)))
        return TRISPAWN_OK;
    if (work->to_linear && is_additive(work))
        return make_tables(work);
    if (work->to_linear || (work->source && file->cmyk))
        work->to_srgb =
            transform_to(work->source, file->cmyk ? cmyk : rgba, cmsCreate_sRGBProfile(), rgba);
    return !work->to_srgb && errno == ENOMEM ? ts_no_memory_for(file) : TRISPAWN_OK;
}

static trispawn_status convert(conversion *work) {
    TS_TRY(prepare(work));
    if (!work->to_srgb && !work->light)
        return TRISPAWN_OK;
    size_t pixels = ts_pixel_count(work->picture), round = (size_t)ROUND_TASKS * TASK_PIXELS;
    for (; work->first < pixels; work->first += round) {
        double done = (double)work->first / (double)pixels;
        TS_TRY(ts_picture_progress(work->file, work->picture,
                                   TS_DECODING_SHARE + done * (1 - TS_DECODING_SHARE)));
        size_t tasks = TS_CEIL_DIV(TS_MIN(pixels - work->first, round), TASK_PIXELS);
        ts_parallel_for(work->file->context, tasks, convert_part, work);
    }
    work->file->cmyk = false;
    return TRISPAWN_OK;
}

static bool says_nothing(const ts_color_space *colors) {
    return !colors->icc && colors->primaries.white.y == 0 && colors->gamma == 0 &&
           colors->transfer == TS_TRANSFER_SRGB && !colors->narrow_range;
}

trispawn_status ts_convert_to_srgb(ts_picture_file *file, trispawn_picture *picture) {
    if (says_nothing(&file->colors))
        return TRISPAWN_OK;
    conversion work = {.file = file, .picture = picture};
    trispawn_status status = convert(&work);
    if (work.to_linear)
        cmsDeleteTransform(work.to_linear);
    if (work.to_srgb)
        cmsDeleteTransform(work.to_srgb);
    if (work.source)
        (void)cmsCloseProfile(work.source);
    free(work.light);
    free(work.levels);
    return status;
}

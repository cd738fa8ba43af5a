/* Checks a distribution, and works out the constants of its inverse CDF. */
#include "random/sampler.h"

#include <float.h>
#include <trispawn/math/distributions.h>

#include "core/precise.h"

/* The least mass that a truncated normal may keep: about 9.2 deviations out. Its smallest tail is
 * then within the reach of trispawn_normal_far_tail. */
static const double MIN_MASS = 1e-20;
static const double MAX_POWER_RATIO = 1e36;
static const double MAX_LOGNORMAL = 86; /* e^86 and e^-86 are within trispawn_exp2's reach */
static const double NORMAL_REACH = 6.34, EXPONENTIAL_REACH = 22.9;

typedef struct cut_normal {
    double below, mass, above;
} cut_normal;

static cut_normal cut_of(const float *args) {
    double lo = ((double)args[2] - args[0]) / args[1], hi = ((double)args[3] - args[0]) / args[1];
    cut_normal cut = {ts_normal_above(-lo), 0, ts_normal_above(hi)};
    cut.mass = lo > 0 ? ts_normal_above(lo) - cut.above : ts_normal_above(-hi) - cut.below;
    return cut;
}

static const char *flaw_of(int kind, const float *args) {
    const char *overflow = "its values would be too large for a float";
    double a = args[0], b = args[1];
    switch (kind) {
    case TRISPAWN_DISTRIBUTION_UNIFORM:
        return a > b             ? "the range is reversed: LO must not be above HI"
               : b - a > FLT_MAX ? "the range is too wide for a float"
                                 : NULL;
    case TRISPAWN_DISTRIBUTION_NORMAL:
        return b < 0                                  ? "SD must be 0 or more"
               : fabs(a) + NORMAL_REACH * b > FLT_MAX ? overflow
                                                      : NULL;
    case TRISPAWN_DISTRIBUTION_TRUNCATED_NORMAL:
        return b <= 0                         ? "SD must be above 0"
               : args[2] >= args[3]           ? "LO must be below HI"
               : cut_of(args).mass < MIN_MASS ? "LO..HI must hold at least 1e-20 of the normal, "
                                                "which ends 9.2 SD from the mean"
                                              : NULL;
    case TRISPAWN_DISTRIBUTION_LOGNORMAL:
        return b < 0 ? "SIGMA must be 0 or more"
               : fabs(a) + NORMAL_REACH * b > MAX_LOGNORMAL
                   ? "|MU| + 6.34 SIGMA must be at most 86, or values would not fit a float"
                   : NULL;
    case TRISPAWN_DISTRIBUTION_EXPONENTIAL:
        return a <= 0 ? "MEAN must be above 0" : EXPONENTIAL_REACH * a > FLT_MAX ? overflow : NULL;
    default:
        return a >= b                    ? "LO must be below HI"
               : a < 0                   ? "LO must be 0 or more"
               : args[2] < 1             ? NULL
               : a == 0                  ? "LO must be above 0, unless EXPONENT is below 1"
               : b / a > MAX_POWER_RATIO ? "HI must be at most 1e36 times LO"
                                         : NULL;
    }
}

trispawn_status ts_check_distribution(trispawn_context *context,
                                      const trispawn_distribution *distribution, const char *name) {
    static const ts_form forms[] = {
        [TRISPAWN_DISTRIBUTION_UNIFORM] = {"", "..", 2, "LO..HI"},
        [TRISPAWN_DISTRIBUTION_NORMAL] = {"normal:", ",", 2, "MEAN,SD"},
        [TRISPAWN_DISTRIBUTION_TRUNCATED_NORMAL] = {"normal:", ",", 4, "MEAN,SD,LO,HI"},
        [TRISPAWN_DISTRIBUTION_LOGNORMAL] = {"lognormal:", ",", 2, "MU,SIGMA"},
        [TRISPAWN_DISTRIBUTION_EXPONENTIAL] = {"exponential:", ",", 1, "MEAN"},
        [TRISPAWN_DISTRIBUTION_POWER] = {"power:", ",", 3, "LO,HI,EXPONENT"}};
    trispawn_distribution_kind kind = distribution->kind;
    if ((unsigned)kind >= TS_COUNT_OF(forms))
        return ts_invalid(context, "%s.kind is %d, which is no trispawn_distribution_kind", name,
                          (int)kind);
    if (kind == TRISPAWN_DISTRIBUTION_FRAME)
        return ts_invalid(context, "%s is the frame, which only x and y can be", name);
    return ts_check_args(context, name, &forms[kind], distribution->args, (int)kind, flaw_of);
}

trispawn_status ts_check_args(trispawn_context *context, const char *name, const ts_form *form,
                              const float *args, int kind, ts_flaw_fn *find_flaw) {
    bool finite = true;
    for (int i = 0; i < form->count; i++)
        finite = finite && isfinite(args[i]);
    const char *flaw = finite ? find_flaw(kind, args) : "every number must be finite";
    if (!flaw)
        return TRISPAWN_OK;
    ts_set_error(context, "%s is %s", name, form->prefix);
    for (int i = 0; i < form->count; i++)
        ts_set_error(context, "%s%s%.7g", context->error, i ? form->separator : "", args[i]);
    return ts_invalid(context, "%s, but in %s%s %s", context->error, form->prefix, form->names,
                      flaw);
}

static void set_ends(trispawn_sampler *sampler, float lo, float hi) {
    sampler->least = lo + 0.0f; /* never -0 */
    sampler->most = trispawn_top_of_range(lo, hi) + 0.0f;
}

static void set_truncated(trispawn_sampler *sampler, const float *args) {
    cut_normal cut = cut_of(args);
    sampler->mass = (float)(2 * cut.mass);
    sampler->as.truncated.below = (float)(2 * cut.below);
    sampler->as.truncated.above = (float)(2 * cut.above);
    sampler->as.truncated.centred = (float)(2 * cut.below - 1);
    set_ends(sampler, args[2], args[3]);
}

static void set_power(trispawn_sampler *sampler, float lo, float hi, float exponent) {
    /* An exponent of 1 is the limit of those beside it, closer than any float can tell. */
    double power = exponent == 1 ? -0x1p-40 : 1.0 - exponent;
    double fall = lo > 0 ? -fabs(power) * ts_log((double)hi / lo) : -INFINITY;
    sampler->base = 0;
    sampler->scale = power > 0 ? hi : lo;
    sampler->mass = (float)-ts_expm1(fall);
    sampler->as.power.rest = (float)ts_exp(fall);
    sampler->as.power.root = (float)(1 / power);
    sampler->as.power.flip = power > 0 ? UINT32_MAX : 0;
    set_ends(sampler, lo, hi);
}

trispawn_sampler ts_sampler_of(const trispawn_distribution *distribution) {
    const float *args = distribution->args;
    trispawn_sampler sampler = {.kind = distribution->kind, .base = args[0], .scale = args[1]};
    switch (sampler.kind) {
    case TRISPAWN_DISTRIBUTION_UNIFORM:
        sampler.scale = args[1] - args[0];
        set_ends(&sampler, args[0], args[1]);
        return sampler;
    case TRISPAWN_DISTRIBUTION_TRUNCATED_NORMAL:
        set_truncated(&sampler, args);
        return sampler;
    case TRISPAWN_DISTRIBUTION_POWER:
        set_power(&sampler, args[0], args[1], args[2]);
        return sampler;
    case TRISPAWN_DISTRIBUTION_LOGNORMAL:
        sampler.base = (float)(args[0] / TS_LN2);
        sampler.scale = (float)(args[1] / TS_LN2);
        break;
    case TRISPAWN_DISTRIBUTION_EXPONENTIAL:
        sampler.base = 0;
        sampler.scale = (float)(args[0] * TS_LN2);
        sampler.most = FLT_MAX;
        break;
    default:
        break;
    }
    sampler.least = trispawn_sample(&sampler, 0);
    sampler.most = trispawn_sample(&sampler, UINT32_MAX);
    return sampler;
}

bool ts_has_ends(const trispawn_sampler *sampler) {
    return sampler->kind == TRISPAWN_DISTRIBUTION_UNIFORM ||
           sampler->kind == TRISPAWN_DISTRIBUTION_TRUNCATED_NORMAL ||
           sampler->kind == TRISPAWN_DISTRIBUTION_POWER;
}

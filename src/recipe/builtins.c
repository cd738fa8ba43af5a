/* The presets and palettes. A stored recipe holds their values, never their names. */
#include <string.h>

#include "recipe/value.h"

#define PRESETS(X)                                                                                 \
    X(classic, "classic")                                                                          \
    X(confetti, "confetti")                                                                        \
    X(dead_leaves, "dead-leaves")                                                                  \
    X(wallpaper, "wallpaper")                                                                      \
    X(eclipse, "eclipse")                                                                          \
    X(stained_glass, "stained-glass")                                                              \
    X(peaks, "peaks")                                                                              \
    X(prism, "prism")                                                                              \
    X(low_poly, "low-poly")                                                                        \
    X(sunset, "sunset")                                                                            \
    X(bokeh, "bokeh")                                                                              \
    X(dead_discs, "dead-discs")                                                                    \
    X(fireworks, "fireworks")                                                                      \
    X(smoke, "smoke")                                                                              \
    X(galaxy, "galaxy")                                                                            \
    X(snow, "snow")                                                                                \
    X(celebration, "celebration")                                                                  \
    X(fountain, "fountain")                                                                        \
    X(fire, "fire")                                                                                \
    X(starfield, "starfield")                                                                      \
    X(cut_and_paste, "cut-and-paste")

#ifdef __wasm__ /* its assembler has no stack of sections, and wants each symbol's size */
#define BEGIN_DATA(symbol) ".section .rodata." symbol ",\"\",@\n"
#define END_DATA(symbol) ".size " symbol ", . - " symbol
#elif defined(_WIN32)
#define BEGIN_DATA(symbol) ".section .rdata,\"dr\"\n"
#define END_DATA(symbol) ".text"
#else
#define BEGIN_DATA(symbol) ".pushsection .rodata\n"
#define END_DATA(symbol) ".popsection"
#endif

#define EMBED(id, name)                                                                            \
    __asm__(BEGIN_DATA("ts_preset_" #id) "ts_preset_" #id ": .incbin \"assets/presets/" name       \
                                         ".ini\"\n"                                                \
                                         ".byte 0\n" END_DATA("ts_preset_" #id));                  \
    extern const char ts_preset_##id[] __attribute__((visibility("hidden")));
PRESETS(EMBED)

#define ROW(id, name) {name, ts_preset_##id},
static const trispawn_builtin PRESET_TABLE[] = {PRESETS(ROW)};

/* Those meant for ramps run from dark to light. */
static const trispawn_builtin PALETTES[] = {
    {"autumn", "#2b1710,#6b2316,#b23a1a,#dd7420,#eeb13c,#f6e0a0"},
    {"candy", "#ff4d6d,#ff9a3d,#ffd23f,#2ed3a3,#2fa8f5,#8b5cf6,#ff8fc7"},
    {"dusk", "#16123a,#3d2268,#83307d,#cf4a6e,#f58a5c,#ffd9a0"},
    {"ember", "#2a0a2e,#8a1238,#e23d1d,#ff9420,#ffdf7e,#fffbea"},
    {"forest", "#0d2119,#1c4630,#3c7440,#7fa650,#cdd687"},
    {"ice", "#101d42,#27508f,#4f93c9,#a0d4ea,#f0fbff"},
    {"jewel", "#b3123c,#e8641b,#f5b81c,#14915f,#0f8fb3,#1c46b0,#65249c"},
    {"mono", "#000000,#404040,#808080,#bfbfbf,#ffffff"},
    {"ocean", "#061a33,#0a4468,#0f7c8f,#3cb8a9,#bdeed6"},
    {"pastel", "#f7b9c4,#fbd5ab,#f8efb4,#bfe6c8,#b3d6f2,#d3c2ee"},
    {"spectrum", "#ff2d55,#ff8a1f,#ffe12e,#35e07a,#1fc8ff,#4361ff,#b03cff"},
    {"terracotta", "#1f3d47,#2f7f79,#e3b04f,#d9683f,#a63a32,#eab9a0"}};

const trispawn_builtin *trispawn_preset_at(size_t index) {
    return index < TS_COUNT_OF(PRESET_TABLE) ? &PRESET_TABLE[index] : NULL;
}

const trispawn_builtin *trispawn_palette_at(size_t index) {
    return index < TS_COUNT_OF(PALETTES) ? &PALETTES[index] : NULL;
}

const trispawn_builtin *ts_scan_builtin(const char **at,
                                        const trispawn_builtin *(*builtin_at)(size_t)) {
    for (size_t i = 0; builtin_at(i); i++)
        if (ts_scan_word(at, builtin_at(i)->name))
            return builtin_at(i);
    return NULL;
}

bool ts_complain_of_name(ts_parser *parser, const trispawn_builtin *(*builtin_at)(size_t)) {
    for (size_t i = 0; builtin_at(i); i++) {
        ts_put(&parser->complaint, i ? ", " : "");
        ts_put(&parser->complaint, builtin_at(i)->name);
    }
    return false;
}

#include "core/spelling.h"

#include <stdio.h>
#include <string.h>

#include "core/color_names.h"
#include "core/linkage.h"

enum { QUOTED_BYTES = 80, WORD_BYTES = 32 };

static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/* Copies the next word, which may have hyphens within it, and leaves *at after it. Returns its
 * start, or NULL if there is none. */
static const char *take_word(const char **at, char word[WORD_BYTES]) {
    const char *start = *at + strcspn(*at, LETTERS), *end = start + strspn(start, LETTERS);
    while (*end == '-' && strspn(end + 1, LETTERS))
        end += 1 + strspn(end + 1, LETTERS);
    (void)snprintf(word, WORD_BYTES, "%.*s", (int)(end - start), start);
    *at = end;
    return *start ? start : NULL;
}

typedef struct search {
    const ts_refusal *refusal;
    char word[WORD_BYTES];   /* the one at hand */
    const char *start, *end; /* its place in the text */
    char best[QUOTED_BYTES + WORD_BYTES];
    size_t best_distance;
} search;

static void try_name(search *state, const char *name) {
    const ts_refusal *refusal = state->refusal;
    ts_suggestion near = {.word = state->word};
    ts_offer_name(&near, name);
    /* Capitals stand for values, as in NAME. */
    if (!near.name || near.distance == 0 || near.distance >= state->best_distance || *name < 'a')
        return;
    char text[sizeof state->best];
    (void)snprintf(text, sizeof text, "%.*s%s%s", (int)(state->start - refusal->text),
                   refusal->text, name, state->end);
    if (refusal->accepts && !refusal->accepts(refusal->user, text))
        return;
    memcpy(state->best, text, strlen(text) + 1);
    state->best_distance = near.distance;
}

static void try_every_word(search *state) {
    const ts_refusal *refusal = state->refusal;
    state->end = refusal->text;
    while ((state->start = take_word(&state->end, state->word))) {
        char name[WORD_BYTES];
        const char *names = refusal->words ? refusal->words : refusal->complaint;
        while (take_word(&names, name))
            try_name(state, name);
        for (size_t i = 0; refusal->accepts && i < TS_COUNT_OF(TS_COLOR_NAMES); i++)
            try_name(state, TS_COLOR_NAMES[i].name);
    }
}

const char *ts_describe_refusal(const ts_refusal *refusal, char message[TS_REFUSAL_BYTES]) {
    search state = {.refusal = refusal, .best_distance = SIZE_MAX};
    bool is_long = strlen(refusal->text) > QUOTED_BYTES;
    if (!is_long)
        try_every_word(&state);
    if (*state.best)
        (void)snprintf(message, TS_REFUSAL_BYTES, "%s is '%s'; did you mean '%s'?", refusal->name,
                       refusal->text, state.best);
    else
        (void)snprintf(message, TS_REFUSAL_BYTES, "%s is '%.*s%s', but %s", refusal->name,
                       QUOTED_BYTES, refusal->text, is_long ? "..." : "", refusal->complaint);
    return message;
}

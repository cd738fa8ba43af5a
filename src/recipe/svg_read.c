/* The recipe in an SVG: the text of its metadata element, which editors keep. */
#include <stdlib.h>

#include "recipe/recipe.h"

static const char BLANKS[] = " \t\r\n";

static const char *first_mark(const char *text) {
    text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return text + strspn(text, BLANKS);
}

bool ts_is_markup(const char *text) {
    return *first_mark(text) == '<';
}

/* Reads a reference such as "&amp;" or "&#38;". It gives 0 for a bad one. */
static unsigned long scan_reference(const char **at) {
    static const char *const NAMES[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&apos;"};
    for (size_t i = 0; i < TS_COUNT_OF(NAMES); i++)
        if (ts_scan_word(at, NAMES[i]))
            return (unsigned char)"<>&\"'"[i];
    bool hex = ts_scan_word(at, "&#") && **at == 'x';
    char *end;
    unsigned long code = strtoul(*at + hex, &end, hex ? 16 : 10);
    *at = end;
    return ts_scan_word(at, ";") && code <= 0x10FFFF ? code : 0;
}

static char *put_utf8(char *to, unsigned long code) {
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)((more ? 0xFF80u >> more : 0) | code >> 6 * more);
    while (more-- > 0)
        *to++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return to;
}

/* The first text in a metadata element. An editor may add elements of its own. */
static const char *find_text(const char *at) {
    while ((at = strstr(at, "<metadata")) && (at = strchr(at, '>'))) {
        bool empty = at[-1] == '/';
        at += 1 + strspn(at + 1, BLANKS);
        if (!empty && *at != '<')
            return at;
    }
    return NULL;
}

trispawn_status ts_cut_out_svg_recipe(trispawn_context *context, const char *path, char *text,
                                      size_t *bytes) {
    const char *at = find_text(text);
    if (!at)
        return ts_fail(context, TRISPAWN_ERROR_FILE,
                       "%s carries no recipe: trispawn did not write it, or an editor removed it",
                       path);
    char *to = text; /* no character is longer than its reference */
    while (*at != '<') {
        if (!*at)
            return ts_fail(context, TRISPAWN_ERROR_FILE, "%s is cut off within its recipe", path);
        if (*at != '&') {
            *to++ = *at++;
            continue;
        }
        unsigned long code = scan_reference(&at);
        if (code == 0)
            return ts_fail(context, TRISPAWN_ERROR_FILE, "%s is damaged: its recipe has a stray &",
                           path);
        to = put_utf8(to, code);
    }
    *bytes = (size_t)(to - text);
    return TRISPAWN_OK;
}

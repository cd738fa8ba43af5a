#include "picture/jpeg.h"

#include <string.h>

#include "core/bytes.h"

enum {
    TABLES = 0xC4,
    FIRST_RESTART = 0xD0,
    LAST_RESTART = 0xD7,
    END = 0xD9,
    SCAN = 0xDA,
    EXIF = 0xE1
};
enum { TIFF_ENTRY_BYTES = 12, ORIENTATION_TAG = 0x112, JUNK = 0xA7, SPARE_BYTES = 16 };

static uint32_t tiff_number(const uint8_t *tiff, size_t at, int bytes) {
    uint32_t number = 0;
    for (int i = 0; i < bytes; i++)
        number = number << 8 | tiff[at + (size_t)(tiff[0] == 'M' ? i : bytes - 1 - i)];
    return number;
}

/* Exif is a TIFF file, whose first directory holds the tag. */
static void find_orientation(const uint8_t *tiff, size_t bytes, uint32_t *orientation) {
    size_t at = bytes >= 8 ? tiff_number(tiff, 4, 4) : bytes;
    uint32_t entries = at + 2 <= bytes ? tiff_number(tiff, at, 2) : 0;
    for (at += 2; entries > 0 && at + TIFF_ENTRY_BYTES <= bytes;
         at += TIFF_ENTRY_BYTES, entries--) {
        uint32_t value = tiff_number(tiff, at + 8, 2);
        if (tiff_number(tiff, at, 2) == ORIENTATION_TAG && value >= 1 && value <= 8)
            *orientation = value;
    }
}

/* Each table is its name, the counts of codes of 16 lengths, and their symbols. */
static bool tables_fit(const uint8_t *tables, size_t bytes) {
    size_t at = 0;
    while (at + 17 <= bytes) {
        size_t codes = 0;
        for (size_t length = 1; length <= 16; length++)
            codes += tables[at + length];
        if (codes > 256)
            return false;
        at += 17 + codes;
    }
    return at == bytes;
}

/* The next marker from `at` on, other than a restart; or `bytes`. Fill bytes count as its start. */
static size_t find_marker(const uint8_t *file, size_t bytes, size_t at, size_t *code_at) {
    for (; at < bytes; at++) {
        size_t start = at;
        while (at < bytes && file[at] == 0xFF)
            at++;
        if (at > start && at < bytes && file[at] &&
            (file[at] < FIRST_RESTART || file[at] > LAST_RESTART)) {
            *code_at = at;
            return start;
        }
    }
    return bytes;
}

/* Cameras leave a few spare bytes after a scan, or pad it with zeros. */
static size_t slack_of_scan(const uint8_t *scan, size_t bytes) {
    size_t zeros = 0;
    while (zeros < bytes && scan[bytes - 1 - zeros] == 0)
        zeros++;
    return zeros + SPARE_BYTES;
}

/* `data` is what follows the segment's length. */
static void survey_segment(ts_jpeg_survey *survey, uint8_t code, const uint8_t *data,
                           size_t bytes) {
    if (code == EXIF && bytes >= 6 && memcmp(data, "Exif\0", 6) == 0)
        find_orientation(data + 6, bytes - 6, &survey->orientation);
    if (code == TABLES && !tables_fit(data, bytes))
        survey->bad_tables = true;
    survey->scans += code == SCAN;
}

ts_jpeg_survey ts_survey_jpeg(const uint8_t *file, size_t bytes, uint8_t *padded) {
    ts_jpeg_survey survey = {.orientation = 1};
    size_t at = 2, copied = 0, marker, code_at = 0;
    for (uint8_t code = 0; (marker = find_marker(file, bytes, at, &code_at)) < bytes;) {
        survey.slack += code == SCAN ? slack_of_scan(file + at, marker - at) : marker - at;
        if (code == SCAN && padded) {
            padded = mempcpy(padded, file + copied, marker - copied);
            padded = (uint8_t *)memset(padded, JUNK, TS_JPEG_PADDING) + TS_JPEG_PADDING;
            copied = marker;
        }
        code = file[code_at];
        at = code_at + 1;
        survey.complete = code == END;
        size_t length = bytes - at >= 2 ? ts_get_be16(file + at) : 0;
        if (code == END || length < 2 || length > bytes - at)
            break;
        survey_segment(&survey, code, file + at + 2, length - 2);
        at += length;
    }
    if (padded)
        memcpy(padded, file + copied, bytes - copied);
    return survey;
}

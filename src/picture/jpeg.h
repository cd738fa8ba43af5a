/* The parts of a JPEG file that stb_image passes over. */
#ifndef TS_PICTURE_JPEG_H
#define TS_PICTURE_JPEG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ts_jpeg_survey {
    bool complete;        /* the segments lead to the end marker */
    bool bad_tables;      /* stb_image before 2.28 would write past its Huffman tables */
    uint32_t orientation; /* Exif's 1..8; 1 is upright */
    size_t scans;
    size_t slack; /* the bytes that a decoder may have to skip in a sound file */
} ts_jpeg_survey;

enum { TS_JPEG_PADDING = 8 };

/* Unless `padded` is NULL it gets the file with TS_JPEG_PADDING bytes of junk after every scan. A
 * sound file decodes the same with them; one with a hole in a scan reads on into the junk. */
ts_jpeg_survey ts_survey_jpeg(const uint8_t *file, size_t bytes, uint8_t *padded);

#endif

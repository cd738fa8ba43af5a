/* libjpeg-turbo reads and judges every JPEG. Decoders round differently, and recipes of version 1
 * promise the pixels of stb_image, so a sound file of a kind that it knows gets its rounding. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>
/* After jpeglib.h, whose settings decide the numbers of the messages. */
#include <jerror.h>

#include "picture/decode.h"

typedef struct decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr monitor;
    jmp_buf escape;
    trispawn_status status;
    ts_picture_file *file;
    trispawn_picture *picture;
    const uint8_t *scan;   /* where the latest scan, or its latest restart, begins */
    bool ran_out, skipped; /* the file has no end marker; it has bytes of no use */
} decoder;

static const char CUT_OFF[] = "is cut off";

static void stop_if_failed(decoder *in, trispawn_status status) {
    in->status = status;
    if (status != TRISPAWN_OK)
        longjmp(in->escape, 1);
}

static void on_error(j_common_ptr jpeg) {
    decoder *in = jpeg->client_data;
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        stop_if_failed(in, ts_no_memory_for(in->file));
    if (in->ran_out)
        stop_if_failed(in, ts_bad_picture(in->file, CUT_OFF));
    if (in->jpeg.image_width && in->jpeg.image_height) /* a size past the limit is said first */
        stop_if_failed(
            in, ts_set_size(in->file, in->jpeg.image_width, in->jpeg.image_height, in->picture));
    stop_if_failed(in, ts_fail(in->file->context, TRISPAWN_ERROR_FILE,
                               "%s is damaged, or a rare kind of JPEG: %s", in->file->path, cause));
}

/* Zeros decode as blocks, so a sector that a disk has wiped ends its scan early. Neither sign is
 * enough alone: cameras leave spare bytes, and a flat picture may code as zeros. */
static bool has_wiped_sector(const decoder *in, int spare) {
    static const uint8_t SECTOR[512];
    enum { USUAL_SPARE = 16 };
    const uint8_t *end = in->jpeg.src->next_input_byte;
    if (!in->scan || in->ran_out)
        return false;
    for (; end > in->scan && end[-1] == 0; end--)
        spare--;
    return spare > USUAL_SPARE && memmem(in->scan, (size_t)(end - in->scan), SECTOR, sizeof SECTOR);
}

/* After any warning but these, libjpeg would make up pixels. */
static void on_message(j_common_ptr jpeg, int level) {
    decoder *in = jpeg->client_data;
    int code = jpeg->err->msg_code;
    if (code == JTRC_SOS || code == JTRC_RST) {
        in->scan = in->jpeg.src->next_input_byte;
    } else if (code == JWRN_JPEG_EOF) {
        in->ran_out = true;
    } else if (code == JWRN_EXTRANEOUS_DATA) {
        if (has_wiped_sector(in, jpeg->err->msg_parm.i[0]))
            stop_if_failed(in, ts_bad_picture(in->file, "is damaged: part of it is wiped"));
        in->skipped = true;
        in->picture->later |= (jpeg->err->msg_parm.i[1] & ~7) == JPEG_RST0; /* stb stops there */
    } else if (level < 0 && code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM &&
               code != JWRN_NOT_SEQUENTIAL) {
        on_error(jpeg);
    }
}

/* The second half of the progress is stb's. */
static void on_progress(j_common_ptr jpeg) {
    decoder *in = jpeg->client_data;
    const struct jpeg_progress_mgr *at = &in->monitor;
    double passes = at->completed_passes + (double)at->pass_counter / (double)at->pass_limit;
    stop_if_failed(in, ts_decoding_progress(in->file, in->picture, passes / at->total_passes / 2));
}

/* A file can lose whole scans without a warning. An arithmetic one can lose any of its end. */
static bool lacks_scans(const decoder *in) {
    const struct jpeg_decompress_struct *jpeg = &in->jpeg;
    bool lacks = jpeg->arith_code && in->ran_out;
    for (int c = 0; c < jpeg->num_components; c++) {
        lacks |= !jpeg->comp_info[c].quant_table;
        for (int k = 0; jpeg->progressive_mode && (in->ran_out || in->skipped) && k < DCTSIZE2; k++)
            lacks |= jpeg->coef_bits[c][k] != 0;
    }
    return lacks;
}

/* The inks are stored inverted, as Photoshop began it. */
static void mix_inks(uint8_t *pixel, size_t count) {
    for (; count > 0; count--, pixel += 4) {
        for (int c = 0; c < 3; c++)
            pixel[c] = (uint8_t)((pixel[c] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

static trispawn_status decode(decoder *in) {
    struct jpeg_decompress_struct *jpeg = &in->jpeg;
    trispawn_picture *picture = in->picture;
    if (setjmp(in->escape))
        return in->status;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &in->monitor;
    jpeg_mem_src(jpeg, in->file->data, in->file->bytes);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xFFFF);
    (void)jpeg_read_header(jpeg, TRUE);
    TS_TRY(ts_set_size(in->file, jpeg->image_width, jpeg->image_height, picture));
    bool inks = jpeg->num_components == 4;
    /* Webcams leave out the usual Huffman tables. stb misreads that, and inks with no marker. */
    picture->later |= !jpeg->dc_huff_tbl_ptrs[0] || (inks && !jpeg->saw_Adobe_marker);
    jpeg->out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBA;
    picture->pixels = malloc(ts_pixel_bytes(picture));
    if (!picture->pixels)
        return ts_no_memory_for(in->file);
    (void)jpeg_start_decompress(jpeg);
    if (lacks_scans(in))
        return ts_bad_picture(in->file, in->ran_out ? CUT_OFF : "is damaged: a scan is missing");
    for (size_t y = 0; y < picture->height; y++) {
        uint8_t *row = picture->pixels + y * picture->width * 4;
        (void)jpeg_read_scanlines(jpeg, &row, 1);
        mix_inks(row, inks ? picture->width : 0);
    }
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        ts_read_exif(in->file, marker->data, marker->data_length);
    (void)jpeg_finish_decompress(jpeg);
    picture->later |= in->ran_out;
    return TRISPAWN_OK;
}

trispawn_status ts_read_jpeg(ts_picture_file *file, trispawn_picture *picture) {
    decoder in = {.monitor.progress_monitor = on_progress, .file = file, .picture = picture};
    in.jpeg.err = jpeg_std_error(&in.errors);
    in.jpeg.client_data = &in;
    in.errors.error_exit = on_error;
    in.errors.emit_message = on_message;
    trispawn_status status = decode(&in);
    jpeg_destroy_decompress(&in.jpeg);
    if (status != TRISPAWN_OK || picture->later)
        return status;
    trispawn_picture rounded = {.width = picture->width, .height = picture->height};
    status = ts_read_with_stb(file, &rounded);
    picture->later = status == TRISPAWN_ERROR_FILE;
    free(picture->later ? rounded.pixels : picture->pixels);
    if (!picture->later)
        *picture = rounded;
    return picture->later ? TRISPAWN_OK : status;
}

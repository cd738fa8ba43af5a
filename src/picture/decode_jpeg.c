/* JPEG, through libjpeg-turbo. It makes up the pixels that a file lacks, mostly with a warning. */
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>
/* After jpeglib.h, whose settings decide the numbers of the messages. */
#include <jerror.h>

#include "picture/decode.h"

/* Each scan visits every block, so a small file with thousands of them would run for hours. */
enum { MAX_SCANS = 500 };
enum { EXIF_MARKER = JPEG_APP0 + 1, ICC_MARKER = JPEG_APP0 + 2 };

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

static void stop_if_failed(decoder *in, trispawn_status status) {
    in->status = status;
    if (status != TRISPAWN_OK)
        longjmp(in->escape, 1);
}

/* By the marker that starts the frame. Only some versions of the library decode these. */
static void refuse_rare_kinds(decoder *in, int marker) {
    enum { PROCESS_BITS = 3, LOSSLESS = 3 };
    if ((marker & PROCESS_BITS) == LOSSLESS)
        stop_if_failed(in, ts_bad_picture(in->file, "is a lossless JPEG; save it as a PNG"));
    if (in->jpeg.data_precision == 12)
        stop_if_failed(in, ts_bad_picture(in->file, "is a 12-bit JPEG; save it as a PNG"));
}

static void on_error(j_common_ptr jpeg) {
    decoder *in = jpeg->client_data;
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        stop_if_failed(in, ts_no_memory_for(in->file));
    if (in->ran_out)
        stop_if_failed(in, ts_bad_picture(in->file, TS_CUT_OFF));
    if (jpeg->err->msg_code == JERR_SOF_UNSUPPORTED)
        refuse_rare_kinds(in, jpeg->err->msg_parm.i[0]);
    if (in->jpeg.image_width && in->jpeg.image_height) /* a size past the limit is said first */
        stop_if_failed(
            in, ts_set_size(in->file, in->jpeg.image_width, in->jpeg.image_height, in->picture));
    stop_if_failed(in,
                   ts_bad_picture_because(in->file, "is damaged, or a rare kind of JPEG", cause));
}

/* Zeros decode as blocks, so a sector that a disk has wiped ends its scan early. Neither sign is
 * enough alone: cameras leave spare bytes, and a flat picture may code as zeros. */
static bool has_wiped_sector(const decoder *in, int spare) {
    enum { SECTOR_BYTES = 512, USUAL_SPARE = 16 };
    const uint8_t *end = in->jpeg.src->next_input_byte;
    if (!in->scan || in->ran_out)
        return false;
    for (; end > in->scan && end[-1] == 0; end--)
        spare--;
    size_t zeros = 0;
    for (const uint8_t *at = in->scan; spare > USUAL_SPARE && at < end && zeros < SECTOR_BYTES;
         at++)
        zeros = *at ? 0 : zeros + 1;
    return zeros == SECTOR_BYTES;
}

/* After any warning but these, libjpeg would make up pixels. */
static void on_message(j_common_ptr jpeg, int level) {
    decoder *in = jpeg->client_data;
    int code = jpeg->err->msg_code;
    if (code == JTRC_SOS || code == JTRC_RST) {
        in->scan = in->jpeg.src->next_input_byte;
    } else if (code == JTRC_SOF) {
        refuse_rare_kinds(in, jpeg->err->msg_parm.i[0]);
    } else if (code == JWRN_JPEG_EOF) {
        in->ran_out = true;
    } else if (code == JWRN_EXTRANEOUS_DATA) {
        if (has_wiped_sector(in, jpeg->err->msg_parm.i[0]))
            stop_if_failed(in, ts_damaged_picture(in->file, "part of it is wiped"));
        in->skipped = true;
    } else if (level < 0 && code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM &&
               code != JWRN_NOT_SEQUENTIAL && code != JWRN_BOGUS_ICC) {
        on_error(jpeg);
    }
}

static void on_progress(j_common_ptr jpeg) {
    decoder *in = jpeg->client_data;
    const struct jpeg_progress_mgr *at = &in->monitor;
    if (in->jpeg.input_scan_number > MAX_SCANS)
        stop_if_failed(in, ts_invalid(in->file->context, "%s is past the limit of %d scans",
                                      in->file->path, MAX_SCANS));
    double passes = at->completed_passes + (double)at->pass_counter / (double)at->pass_limit;
    stop_if_failed(in, ts_decoding_progress(in->file, in->picture, passes / at->total_passes));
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

static void read_markers(struct jpeg_decompress_struct *jpeg, ts_picture_file *file) {
    unsigned icc_bytes = 0;
    (void)jpeg_read_icc_profile(jpeg, &file->colors.icc, &icc_bytes);
    file->colors.icc_bytes = icc_bytes;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->marker == EXIF_MARKER)
            ts_read_exif(file, marker->data, marker->data_length);
}

static trispawn_status decode(decoder *in) {
    struct jpeg_decompress_struct *jpeg = &in->jpeg;
    trispawn_picture *picture = in->picture;
    if (setjmp(in->escape))
        return in->status;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &in->monitor;
    jpeg_mem_src(jpeg, in->file->data, in->file->bytes);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_save_markers(jpeg, ICC_MARKER, UINT16_MAX);
    (void)jpeg_read_header(jpeg, TRUE);
    TS_TRY(ts_alloc_pixels(in->file, jpeg->image_width, jpeg->image_height, picture));
    in->file->cmyk = jpeg->num_components == 4;
    jpeg->out_color_space = in->file->cmyk ? JCS_CMYK : JCS_EXT_RGBA;
    (void)jpeg_start_decompress(jpeg);
    if (lacks_scans(in))
        return ts_bad_picture(in->file, in->ran_out ? TS_CUT_OFF : "is damaged: a scan is missing");
    for (size_t y = 0; y < picture->height; y++) {
        uint8_t *row = picture->pixels + y * picture->width * 4;
        (void)jpeg_read_scanlines(jpeg, &row, 1);
    }
    read_markers(jpeg, in->file);
    (void)jpeg_finish_decompress(jpeg);
    return TRISPAWN_OK;
}

trispawn_status ts_decode_jpeg(ts_picture_file *file, trispawn_picture *picture) {
    decoder in = {.monitor.progress_monitor = on_progress, .file = file, .picture = picture};
    in.jpeg.err = jpeg_std_error(&in.errors);
    in.jpeg.client_data = &in;
    in.errors.error_exit = on_error;
    in.errors.emit_message = on_message;
    trispawn_status status = decode(&in);
    jpeg_destroy_decompress(&in.jpeg);
    return status;
}

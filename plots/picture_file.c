#include "plots/picture_file.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>
#include <png.h>
#include <webp/encode.h>

enum { PNG_COMPRESSION = 3, WEBP_QUALITY = 62, WEBP_EFFORT = 3 };

cairo_surface_t *rbl_picture_image(const rbl_picture *picture, const rbl_picture_grid *grid,
                                   double pixels_per_point) {
    cairo_surface_t *image = rbl_image_new((int32_t)lround(grid->page.width * pixels_per_point),
                                           (int32_t)lround(grid->page.height * pixels_per_point));
    cairo_t *cairo = cairo_create(image);
    cairo_scale(cairo, pixels_per_point, pixels_per_point);
    rbl_picture_draw(picture, grid, cairo, pixels_per_point);
    cairo_destroy(cairo);
    cairo_surface_flush(image);
    return image;
}

// PNG ---------------------------------------------------------------------------------------------

// NOLINTNEXTLINE(readability-non-const-parameter): libpng sets the type.
static void append_png(png_structp png, png_bytep data, size_t length) {
    g_byte_array_append(png_get_io_ptr(png), data, (guint)length);
}

static void write_png_rows(png_structp png, cairo_surface_t *image, bool grey, uint8_t *row) {
    const int32_t width = cairo_image_surface_get_width(image);
    for (int32_t y = 0; y < cairo_image_surface_get_height(image); y++) {
        const uint32_t *pixels = rbl_image_row(image, y);
        uint8_t *next = row;
        for (int32_t x = 0; x < width; x++) {
            if (!grey) {
                *next++ = (uint8_t)(pixels[x] >> 16);
                *next++ = (uint8_t)(pixels[x] >> 8);
            }
            *next++ = (uint8_t)pixels[x];
        }
        png_write_row(png, row);
    }
}

// Cairo's own writer stores no resolution, and takes several times as long.
static bool write_png(cairo_surface_t *image, bool grey, double pixels_per_point, uint8_t *row,
                      GByteArray *bytes) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info || setjmp(png_jmpbuf(png))) {
        png_destroy_write_struct(&png, &info);
        return false;
    }
    const png_uint_32 per_metre = (png_uint_32)lround(pixels_per_point * RBL_POINTS_PER_MM * 1000);
    png_set_write_fn(png, bytes, append_png, NULL);
    png_set_compression_level(png, PNG_COMPRESSION);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_IHDR(png, info, (png_uint_32)cairo_image_surface_get_width(image),
                 (png_uint_32)cairo_image_surface_get_height(image), 8,
                 grey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_pHYs(png, info, per_metre, per_metre, PNG_RESOLUTION_METER);
    png_write_info(png, info);
    write_png_rows(png, image, grey, row);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return true;
}

// SVG and PDF -------------------------------------------------------------------------------------

static cairo_status_t append_bytes(void *buffer, const unsigned char *data, unsigned length) {
    g_byte_array_append(buffer, data, length);
    return CAIRO_STATUS_SUCCESS;
}

static bool write_vectors(const rbl_picture *picture, const rbl_picture_grid *grid,
                          rbl_figure_format format, double pixels_per_point, GByteArray *bytes) {
    const rbl_canvas_size page = grid->page;
    g_autoptr(cairo_surface_t) surface =
        format == RBL_SVG
            ? cairo_svg_surface_create_for_stream(append_bytes, bytes, page.width, page.height)
            : cairo_pdf_surface_create_for_stream(append_bytes, bytes, page.width, page.height);
    if (format == RBL_SVG) {
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
    } else {
        // pdfLaTeX warns of any later version.
        cairo_pdf_surface_restrict_to_version(surface, CAIRO_PDF_VERSION_1_5);
    }
    cairo_t *cairo = cairo_create(surface);
    rbl_picture_draw(picture, grid, cairo, pixels_per_point);
    cairo_destroy(cairo);
    cairo_surface_finish(surface);
    return cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS;
}

GBytes *rbl_picture_encode(const rbl_picture *picture, const rbl_picture_grid *grid,
                           rbl_figure_format format, double pixels_per_point) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    bool written = false;
    if (format == RBL_PNG) {
        g_autoptr(cairo_surface_t) image = rbl_picture_image(picture, grid, pixels_per_point);
        g_autofree uint8_t *row = g_new(uint8_t, 3 * (size_t)cairo_image_surface_get_width(image));
        written = write_png(image, grid->layout.greyscale, pixels_per_point, row, bytes);
    } else {
        written = write_vectors(picture, grid, format, pixels_per_point, bytes);
    }
    return written ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}

// WebP --------------------------------------------------------------------------------------------

static int append_webp(const uint8_t *data, size_t length, const WebPPicture *source) {
    g_byte_array_append(source->custom_ptr, data, (guint)length);
    return 1;
}

GBytes *rbl_image_encode_webp(cairo_surface_t *image) {
    WebPConfig config;
    WebPPicture source;
    if (!WebPConfigPreset(&config, WEBP_PRESET_DRAWING, WEBP_QUALITY) ||
        !WebPPictureInit(&source)) {
        return NULL;
    }
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    config.method = WEBP_EFFORT;
    source.width = cairo_image_surface_get_width(image);
    source.height = cairo_image_surface_get_height(image);
    source.writer = append_webp;
    source.custom_ptr = bytes;

    // Rubble runs only on little-endian processors, where Cairo's bytes are in this order.
    const bool encoded = WebPPictureImportBGRX(&source, cairo_image_surface_get_data(image),
                                               cairo_image_surface_get_stride(image)) &&
                         WebPEncode(&config, &source);
    WebPPictureFree(&source);
    return encoded ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}

/* Images of materials, decoded from memory and ready to be averaged over any area. */
#pragma once
#include "core/error.h"

typedef struct texture texture;

/* Red, green and blue from 0 to 255, each multiplied by alpha, which runs from 0 to 1. */
typedef struct {
    float r, g, b, alpha;
} texel;

/* JPEG, PNG, GIF, BMP or TIFF. Opens no file, whatever the bytes say. `megapixels` counts what a file's
 * images have cost so far. */
texture *texture_decode(GBytes *image, double *megapixels, error *err);
/* In pixels, without decoding it. False when it is no image. */
bool texture_measure(GBytes *image, int *width, int *height);
/* Accepts NULL. */
void texture_free(texture *image);
size_t texture_size(const texture *image);

/* True when alpha means "there or not", as in leaves and railings, and not a tinted pane. */
bool texture_is_cut_out(const texture *image);
/* The mean of about `area` (1 is the whole image) around a point. The image repeats. */
texel texture_sample(const texture *image, double u, double v, double area);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(texture, texture_free)

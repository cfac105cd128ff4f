/* From a region file to a chunk, which saving and reading again does not change.
 * An input is the chunk's entry in the header, an error in its length, its method, whether the rest is
 * compressed already, and its NBT. */
#include <libdeflate.h>

#include "fuzz/fuzz.h"
#include "nbt/anvil.h"
#include "nbt/region.h"
#include "support/chunks.h"

enum { SECTOR = 4096, HEADER_SECTORS = 2, METHOD_ZLIB = 2 };

static const world_height height = {-16, 32};
static const chunk_pos origin;
static anvil_encoder *encoder;

static void prepare_regions(void)
{
    encoder = anvil_encoder_new();
}

static void check_round_trip(const chunk *first)
{
    buffer saved = {0};
    anvil_encode(encoder, first, &saved);
    error err;
    g_autoptr(chunk) second = anvil_decode(saved.data, saved.size, origin, height, &err);
    buffer_free(&saved);
    g_assert(second && memcmp(first->biomes, second->biomes, sizeof first->biomes) == 0);
    /* A stride that meets every x, y and z, and every place in a packed word. */
    for (int i = 0; i < height.height * CHUNK_COLUMNS; i += 37) {
        int x = i % CHUNK_SIZE, z = i / CHUNK_SIZE % CHUNK_SIZE, y = height.min_y + i / CHUNK_COLUMNS;
        g_assert(chunk_get(second, x, y, z) == block_stand_in(chunk_get(first, x, y, z)));
        g_assert(chunk_block_light(second, x, y, z) == chunk_block_light(first, x, y, z));
    }
}

/* Returns its folder, for the caller to free. */
static char *write_region(reader in)
{
    buffer file = {0}, stream = {0};
    buffer_put_u32(&file, reader_u32(&in));
    size_t padding = (size_t)HEADER_SECTORS * SECTOR - file.size;
    memset(buffer_extend(&file, padding), 0, padding);
    uint32_t length_error = reader_u32(&in);
    uint8_t method = reader_u8(&in);
    if (reader_u8(&in))
        buffer_put(&stream, in.at, in.left);
    else
        put_deflated(&stream, in.at, in.left);
    buffer_put_u32(&file, (uint32_t)stream.size + 1 + length_error);
    buffer_put_u8(&file, method);
    buffer_put(&file, stream.data, stream.size);
    char *folder = g_path_get_dirname(input_file("r.0.0.mca", file.data, file.size));
    buffer_free(&file);
    buffer_free(&stream);
    return folder;
}

static void try_region(const uint8_t *bytes, size_t size)
{
    g_autofree char *folder = write_region((reader){.at = bytes, .left = size});
    error err;
    g_autoptr(region_file) file = region_open(folder, (region_pos){0}, &err);
    buffer stream = {0};
    g_autoptr(chunk) blocks = region_has(file, 0) && region_read(file, 0, &stream, &err)
                                  ? anvil_decode(stream.data, stream.size, origin, height, &err)
                                  : NULL;
    buffer_free(&stream);
    if (blocks)
        check_round_trip(blocks);
}

static void sow_chunk(const chunk *blocks, bool is_compressed)
{
    enum { SECTORS = 8 };
    buffer seed = {0}, saved = {0};
    buffer_put_u32(&seed, HEADER_SECTORS << 8 | SECTORS);
    buffer_put_u32(&seed, 0);
    buffer_put_u8(&seed, METHOD_ZLIB);
    buffer_put_u8(&seed, is_compressed);
    anvil_encode(encoder, blocks, &saved);
    uint8_t plain[SECTORS * SECTOR];
    size_t size = 0;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    libdeflate_zlib_decompress(inflater, saved.data, saved.size, plain, sizeof plain, &size);
    libdeflate_free_decompressor(inflater);
    buffer_put(&seed, is_compressed ? saved.data : plain, is_compressed ? saved.size : size);
    buffer_free(&saved);
    seed_add(&seed);
}

static void sow_regions(void)
{
    g_autoptr(chunk) blocks = chunk_new(origin, height);
    sow_chunk(blocks, false);
    block_state sign;
    g_assert(block_parse("oak_wall_sign[facing=east]", &sign));
    chunk_set(blocks, 1, 2, 3, sign);
    chunk_put_sign(blocks, (block_pos){1, 2, 3}, &(sign_text){.front = {"Café \"Ann\""}, .back = {"🌍"}});
    blocks->biomes[3] = BIOME_COUNT - 1;
    sow_chunk(blocks, false);
    sow_chunk(blocks, true);
    blocks->sections[1].block_light = memset(g_malloc(SECTION_LIGHT_BYTES), 0x3c, SECTION_LIGHT_BYTES);
    blocks->sections[1].sky_light = memset(g_malloc(SECTION_LIGHT_BYTES), 0x7f, SECTION_LIGHT_BYTES);
    sow_chunk(blocks, false);
}

const fuzz_target regions_target = {"regions", try_region, prepare_regions, .sow = sow_regions};

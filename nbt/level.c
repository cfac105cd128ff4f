#include "nbt/level.h"

#include <json-c/json_tokener.h>
#include <libdeflate.h>

#include "core/files.h"
#include "nbt/anvil.h"
#include "nbt/dimension.h"
#include "nbt/nbt.h"

#define PACK_NAME "terrablock-height"

/* The game writes level.dat anew from what it knows, and so drops this key. */
static const char own_mark[] = "Terrablock";

/* Overlay entries must not have the older key "formats": 1.21.9 and later would drop them all. */
static const char pack_description[] =
    "{\"pack\": {\"description\": \"The height of this world\", \"pack_format\": 61,\n"
    "  \"supported_formats\": {\"min_inclusive\": 61, \"max_inclusive\": 2147483647},\n"
    "  \"min_format\": [61, 0], \"max_format\": [2147483647, 2147483647]},\n"
    " \"overlays\": {\"entries\": [\n"
    "  {\"directory\": \"v94\", \"min_format\": [90, 0], \"max_format\": [100, 2147483647]},\n"
    "  {\"directory\": \"v101\", \"min_format\": [101, 0], \"max_format\": [2147483647, 2147483647]}]}}\n";

static const char *const overlay_of[] = {
    [DIMENSION_1_21_4] = "", [DIMENSION_1_21_11] = "v94", [DIMENSION_26_1] = "v101"};

/* Beyond the saved chunks lies the void. */
static const char dimensions[] =
    "{\"minecraft:overworld\": {\"type\": \"minecraft:overworld\", \"generator\": {\"type\": "
    "\"minecraft:flat\","
    "  \"settings\": {\"biome\": \"minecraft:plains\", \"features\": false, \"lakes\": false,"
    "  \"structure_overrides\": [], \"layers\": [{\"block\": \"minecraft:air\", \"height\": 1}]}}},"
    " \"minecraft:the_nether\": {\"type\": \"minecraft:the_nether\", \"generator\": {"
    "  \"type\": \"minecraft:noise\", \"settings\": \"minecraft:nether\","
    "  \"biome_source\": {\"type\": \"minecraft:multi_noise\", \"preset\": \"minecraft:nether\"}}},"
    " \"minecraft:the_end\": {\"type\": \"minecraft:the_end\", \"generator\": {\"type\": \"minecraft:noise\","
    "  \"settings\": \"minecraft:end\", \"biome_source\": {\"type\": \"minecraft:the_end\"}}}}";

static bool needs_pack(world_height height)
{
    return height.min_y != vanilla_height.min_y || height.height != vanilla_height.height;
}

/* Leaves a file that already has this text alone. */
static bool write_text(const char *folder, const char *name, const char *text, error *err)
{
    g_autofree char *path = g_build_filename(folder, name, NULL), *present = NULL;
    if (g_file_get_contents(path, &present, NULL, NULL) && strcmp(present, text) == 0)
        return true;
    return folder_create(folder, err) && file_replace(path, text, strlen(text), err);
}

static bool write_pack(const char *save, world_height height, error *err)
{
    g_autofree char *pack = g_build_filename(save, "datapacks", PACK_NAME, NULL);
    bool ok = write_text(pack, "pack.mcmeta", pack_description, err);
    for (dimension_era era = 0; ok && era < G_N_ELEMENTS(overlay_of); era++) {
        g_autofree char *folder =
            g_build_filename(pack, overlay_of[era], "data/minecraft/dimension_type", NULL);
        json_object *type = dimension_type_json(height, era);
        int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_NOSLASHESCAPE;
        ok = write_text(folder, "overworld.json", json_object_to_json_string_ext(type, style), err);
        json_object_put(type);
    }
    return ok;
}

static void put_parsed(buffer *out, const char *name, const char *json)
{
    json_object *value = json_tokener_parse(json);
    nbt_put_json(out, name, value);
    json_object_put(value);
}

static void put_version(buffer *out)
{
    enum { ANVIL_FORMAT = 19133 };
    nbt_put_int(out, "DataVersion", SAVE_DATA_VERSION);
    nbt_put_int(out, "version", ANVIL_FORMAT);
    nbt_begin_compound(out, "Version");
    nbt_put_int(out, "Id", SAVE_DATA_VERSION);
    nbt_put_string(out, "Name", "1.21.4");
    nbt_put_string(out, "Series", "main");
    nbt_put_byte(out, "Snapshot", 0);
    nbt_end_compound(out);
    nbt_put_string(out, own_mark, TERRABLOCK_VERSION);
}

static void put_places(buffer *out, const level_info *level)
{
    nbt_put_int(out, "SpawnX", level->spawn.x);
    nbt_put_int(out, "SpawnY", level->spawn.y);
    nbt_put_int(out, "SpawnZ", level->spawn.z);
    nbt_put_float(out, "SpawnAngle", 0);
    column_box border = level->border;
    nbt_put_double(out, "BorderCenterX", border.min.x + box_width(border) / 2.0);
    nbt_put_double(out, "BorderCenterZ", border.min.z + box_depth(border) / 2.0);
    nbt_put_double(out, "BorderSize", MAX(box_width(border), box_depth(border)));
}

static void put_rules(buffer *out, const level_info *level)
{
    nbt_put_int(out, "GameType", level->game_mode);
    nbt_put_byte(out, "allowCommands", 1);
    nbt_put_byte(out, "hardcore", 0);
    nbt_put_byte(out, "Difficulty", 0);
    nbt_put_long(out, "Time", 0);
    nbt_put_long(out, "DayTime", level->time);
    nbt_begin_compound(out, "GameRules");
    nbt_put_string(out, "doDaylightCycle", level->daylight_cycle ? "true" : "false");
    nbt_put_string(out, "doFireTick", "false");
    nbt_put_string(out, "doMobSpawning", "false");
    nbt_put_string(out, "doVinesSpread", "false");
    nbt_put_string(out, "doWeatherCycle", "false");
    nbt_put_string(out, "spawnRadius", "0");
    nbt_end_compound(out);
}

static void put_level(buffer *out, const level_info *level)
{
    nbt_begin_compound(out, "");
    nbt_begin_compound(out, "Data");
    put_version(out);
    nbt_put_string(out, "LevelName", level->name);
    nbt_put_byte(out, "initialized", 1);
    nbt_put_long(out, "LastPlayed", g_get_real_time() / G_TIME_SPAN_MILLISECOND);
    put_places(out, level);
    put_rules(out, level);
    put_parsed(out, "DataPacks",
               needs_pack(level->height) ? "{\"Enabled\": [\"vanilla\", \"file/" PACK_NAME
                                           "\"], \"Disabled\": []}"
                                         : "{\"Enabled\": [\"vanilla\"], \"Disabled\": []}");
    put_parsed(out, "DragonFight",
               "{\"NeedsStateScanning\": true, \"DragonKilled\": false, \"PreviouslyKilled\": false}");
    nbt_begin_compound(out, "WorldGenSettings");
    nbt_put_long(out, "seed", 0);
    nbt_put_byte(out, "generate_features", 0);
    nbt_put_byte(out, "bonus_chest", 0);
    put_parsed(out, "dimensions", dimensions);
    nbt_end_compound(out);
    nbt_end_compound(out);
    nbt_end_compound(out);
}

bool level_write(const char *folder, const level_info *level, error *err)
{
    if (!folder_create(folder, err) || (needs_pack(level->height) && !write_pack(folder, level->height, err)))
        return false;
    buffer nbt = {0};
    put_level(&nbt, level);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    size_t size = libdeflate_gzip_compress_bound(compressor, nbt.size);
    g_autofree uint8_t *gzipped = g_malloc(size);
    size = libdeflate_gzip_compress(compressor, nbt.data, nbt.size, gzipped, size);
    libdeflate_free_compressor(compressor);
    buffer_free(&nbt);
    g_autofree char *path = g_build_filename(folder, "level.dat", NULL);
    return file_replace(path, gzipped, size, err);
}

/* A level.dat that is missing or damaged is nobody's. */
static bool lacks_own_mark(const char *folder)
{
    enum { MOST_BYTES = 16 << 20 };
    g_autofree char *path = g_build_filename(folder, "level.dat", NULL), *gzipped = NULL;
    gsize size;
    if (!g_file_get_contents(path, &gzipped, &size, NULL))
        return false;
    g_autofree uint8_t *nbt = g_malloc(MOST_BYTES);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    reader in = {.at = nbt};
    in.failed =
        libdeflate_gzip_decompress(inflater, gzipped, size, nbt, MOST_BYTES, &in.left) != LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    nbt_tag data = nbt_get(nbt_read_file_root(&in), "Data");
    return data.type == NBT_COMPOUND && nbt_get(data, own_mark).type == NBT_END;
}

bool level_is_foreign(const char *folder)
{
    static const char *const traces[] = {"session.lock", "level.dat_old", "dimensions"};
    for (size_t i = 0; i < G_N_ELEMENTS(traces); i++) {
        g_autofree char *path = g_build_filename(folder, traces[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return true;
    }
    return lacks_own_mark(folder);
}

/* The settings that say where each block lies on Earth. What is stored depends on them, so they freeze. */
#include <math.h>

#include "server/world/parts.h"
#include "server/world/store_rows.h"

typedef struct {
    const char *name;
    double value, second; /* NAN but for the origin */
} frozen_setting;

enum { FROZEN_SETTINGS = 6 };

static void list_settings(const world_settings *config, frozen_setting out[FROZEN_SETTINGS])
{
    const frozen_setting all[FROZEN_SETTINGS] = {
        {"origin", config->origin_lat, config->origin_lon},
        {"scale", config->scale, NAN},
        {"rotate", config->rotate, NAN},
        {"sea_level_y", config->sea_level_y, NAN},
        {"min_y", config->min_y, NAN},
        {"height", config->height, NAN},
    };
    memcpy(out, all, sizeof all);
}

static char *value_text(frozen_setting setting)
{
    return isnan(setting.second) ? g_strdup_printf("%.15g", setting.value)
                                 : g_strdup_printf("\"%.15g,%.15g\"", setting.value, setting.second);
}

static bool check_setting(store *db, frozen_setting wanted, error *err)
{
    sqlite3_stmt *query = store_query(db, "SELECT value FROM geometry WHERE setting = ?",
                                      SQL_VALUES(SQL_TEXT(wanted.name)), err);
    if (!query)
        return false;
    g_autofree char *frozen = store_row(query) ? g_strdup(row_text(query, 0)) : NULL;
    g_autofree char *now = value_text(wanted);
    if (!store_finish(db, query, err))
        return false;
    return !frozen || strcmp(frozen, now) == 0 ||
           error_set(err,
                     "%s is now %s, but this world has regions, edits or models that were made with %s = %s. "
                     "Set it back, or make a new world with `terrablock init`",
                     wanted.name, now, wanted.name, frozen);
}

bool geometry_check(store *db, const world_settings *config, error *err)
{
    frozen_setting all[FROZEN_SETTINGS];
    list_settings(config, all);
    bool ok = store_execute(
        db, "CREATE TABLE IF NOT EXISTS geometry(setting TEXT PRIMARY KEY, value TEXT NOT NULL)", err);
    for (int i = 0; ok && i < FROZEN_SETTINGS; i++)
        ok = check_setting(db, all[i], err);
    return ok;
}

bool geometry_is_frozen(store *db)
{
    error ignored;
    int64_t has_row;
    return store_number(db, "SELECT 1 FROM geometry", NULL, &has_row, &ignored) && has_row;
}

static bool freeze_setting(store *db, frozen_setting setting, error *err)
{
    g_autofree char *value = value_text(setting);
    return store_change(db, "INSERT OR IGNORE INTO geometry VALUES(?, ?)",
                        SQL_VALUES(SQL_TEXT(setting.name), SQL_TEXT(value)), err);
}

bool geometry_freeze(store *db, const world_settings *config, error *err)
{
    frozen_setting all[FROZEN_SETTINGS];
    list_settings(config, all);
    if (!store_begin(db, err))
        return false;
    bool ok = true;
    for (int i = 0; ok && i < FROZEN_SETTINGS; i++)
        ok = freeze_setting(db, all[i], err);
    return store_end(db, ok, err) && store_sync(db, err);
}

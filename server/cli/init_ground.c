#include "server/cli/init_ground.h"

#include <unistd.h>

#include "core/files.h"
#include "core/log.h"

static char *path_in(const char *folder)
{
    return path_from(folder, "ground.tif");
}

bool init_ground_plan(first_ground *ground, settings *config, const char *folder, bool has_origin, error *err)
{
    if (!first_ground_is_wanted(ground))
        return (isnan(ground->measures.width_m) && isnan(ground->measures.height_m) && ground->seed < 0) ||
               error_set(err, "--size, --height and --seed go with --flat, --hills or --heightmap");
    if (ground->is_flat + ground->has_hills + (ground->heightmap != NULL) > 1)
        return error_set(err, "choose one of --flat, --hills and --heightmap");
    if (config->source_count > 0 && !has_origin)
        return error_set(err, "with other sources, say where the new ground lies with --at");
    if (ground->has_hills && ground->seed < 0) {
        ground->seed = g_random_int_range(0, 100000);
        log_info("These hills are --seed %d.", ground->seed);
    }
    g_autofree char *path = path_in(folder);
    settings_add_source(config, ROLE_ELEVATION, path);
    return true;
}

bool init_ground_write(const first_ground *ground, const settings *config, const char *folder, error *err)
{
    g_autofree char *path = path_in(folder);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return error_set(err, "%s already exists: choose another folder for a new world", path);
    if (folder_create(folder, err) && first_ground_write(path, ground, &config->world, err))
        return true;
    init_ground_remove(folder);
    return false;
}

void init_ground_remove(const char *folder)
{
    g_autofree char *path = path_in(folder);
    unlink(path);
    rmdir(folder);
}

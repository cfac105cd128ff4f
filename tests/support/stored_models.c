#include "support/stored_models.h"

#include "server/world/store_rows.h"
#include "support/testing.h"

static sqlite3_stmt *first_row(store *db, const char *sql, int64_t key)
{
    error err;
    sqlite3_stmt *row = store_query(db, sql, SQL_VALUES(SQL_WHOLE(key)), &err);
    assert_ok(row, err);
    assert_true(store_row(row));
    return row;
}

GBytes *stored_blob(store *db, const char *sql, int64_t model)
{
    error err;
    sqlite3_stmt *row = first_row(db, sql, model);
    const void *data = sqlite3_column_blob(row, 0);
    GBytes *bytes = g_bytes_new(data, (size_t)sqlite3_column_bytes(row, 0));
    assert_ok(store_finish(db, row, &err), err);
    return bytes;
}

mesh *stored_mesh(store *db, int64_t model)
{
    g_autoptr(GBytes) packed = stored_blob(db, "SELECT mesh FROM models WHERE id = ?1", model);
    mesh *shape = mesh_decode((reader){g_bytes_get_data(packed, NULL), g_bytes_get_size(packed), false});
    assert_non_null(shape);
    for (guint i = 0; i < shape->materials->len; i++) {
        material *look = &g_array_index(shape->materials, material, i);
        if (look->image_hash)
            look->image =
                stored_blob(db, "SELECT image FROM model_images WHERE hash = ?1", (int64_t)look->image_hash);
    }
    return shape;
}

placement stored_placement(store *db, int64_t model)
{
    static const struct {
        const char *name;
        altitude_mode mode;
    } modes[] = {{"over_origin", ALTITUDE_OVER_ORIGIN},
                 {"over_footprint", ALTITUDE_OVER_FOOTPRINT},
                 {"absolute", ALTITUDE_ABSOLUTE},
                 {"hanging", ALTITUDE_HANGING}};
    sqlite3_stmt *row = first_row(db,
                                  "SELECT altitude_mode, lat, lon, altitude, heading, tilt, roll, scale_x,"
                                  " scale_y, scale_z FROM models WHERE id = ?1",
                                  model);
    size_t known = 0;
    while (strcmp(modes[known].name, row_text(row, 0)) != 0)
        assert_true(++known < G_N_ELEMENTS(modes));
    placement place = {.mode = modes[known].mode};
    double *fields[] = {&place.position.lat, &place.position.lon, &place.altitude_m,
                        &place.heading,      &place.tilt,         &place.roll,
                        &place.scale.x,      &place.scale.y,      &place.scale.z};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        *fields[i] = sqlite3_column_double(row, (int)i + 1);
    error err;
    assert_ok(store_finish(db, row, &err), err);
    return place;
}

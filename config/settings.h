/* terrablock.conf: what the admin decides about a world. Constant once loaded. */
#pragma once
#include <stddef.h>

#include "core/error.h"

typedef enum {
    ROLE_ELEVATION,
    ROLE_LANDCOVER,
    ROLE_IMAGERY,
    ROLE_BATHYMETRY,
    ROLE_CANOPY,
    ROLE_SURFACE,
    ROLE_COUNT, /* of the roles that rasters fill */
    ROLE_OSM = ROLE_COUNT,
    ROLE_VECTOR,
    ROLE_LIDAR,
    ROLE_UNSET
} source_role;

/* "elevation" and so on, as in the settings and on the command line. */
const char *source_role_name(source_role role);

typedef enum { DEPTHS_AUTO, DEPTHS_NEGATIVE, DEPTHS_POSITIVE, DEPTHS_BED } depth_sign;

/* A file or folder, and what it does not state itself. Texts are NULL when not given. */
typedef struct {
    source_role role;
    char *path; /* as written; a relative one starts at the world's folder */
    char *crs, *z_unit, *bands, *legend, *encoding, *nodata;
    depth_sign depths;
    char *clip;                 /* a box, to which OpenStreetMap or a vector file is limited */
    char *layer, *tags, *where; /* of a vector file */
    char *credit;
    double z_offset; /* metres, added after the unit is applied */
    int priority;    /* a higher one wins over a finer one; 0 by default */
    int line;        /* in the settings file, for messages; 0 when it comes from the command line */
} source_setting;

/* A row of the table of raster services, or changes to the built-in row of that name. What is not given is
 * NULL, 0 or ROLE_UNSET. */
typedef struct {
    char *name, *title;
    source_role role;
    char *kind, *url, *query, *infrared_query, *covers;
    char *crs, *encoding, *legend, *nodata;
    depth_sign depths;
    int zoom, base_zoom, tile_size, file_degrees;
    double resolution, base_resolution, coarsest; /* metres */
    double white;
    char *date, *credit;
    int priority;
    bool enabled;
    int line;
} service_setting;

typedef struct {
    char *name;
    double origin_lat, origin_lon; /* one setting: origin = "LAT,LON" */
    double scale;                  /* blocks per metre */
    double rotate;                 /* degrees */
    double border;                 /* metres from the origin; 0: the extent of the sources */
    int sea_level_y;               /* of the top water block; may lie below the floor of an inland world */
    int min_y, height;
    double outer_sea; /* elevation in metres of the water beyond all sources */
} world_settings;

typedef struct {
    bool trees, crowns, grass, undergrowth, alpine, desert_plants, crops, ores;
    bool imagery_colour;
} terrain_settings;

typedef enum { BUILDINGS_FULL, BUILDINGS_SHELL, BUILDINGS_OUTLINE, BUILDINGS_OFF } building_detail;

typedef struct {
    building_detail buildings;
    bool streets;
    bool signs;
    bool parks, yards, ivy;
} city_settings;

typedef enum { AUTH_ONLINE, AUTH_NONE, AUTH_VELOCITY } auth_mode;
typedef enum { MODE_CREATIVE = 1, MODE_ADVENTURE, MODE_SPECTATOR } game_mode; /* the protocol's numbers */
typedef enum { DAYLIGHT_FIXED, DAYLIGHT_CYCLE, DAYLIGHT_REAL } daylight_mode;
typedef enum { BUILD_EVERYONE, BUILD_WHITELISTED, BUILD_OPERATORS, BUILD_NOBODY } build_permission;

typedef struct {
    char *bind;
    int port;
    char *motd;
    int max_players;
    int view_distance;
    int threads;   /* 0: one per core */
    int memory_mb; /* shared out among the caches and queues */
    auth_mode auth;
    char *session_url;
    char *velocity_secret;
    bool whitelist;
    game_mode game_mode;
    daylight_mode daylight;
    int time; /* ticks, when daylight is fixed */
    build_permission build, design;
} server_settings;

typedef struct {
    bool pedestrians, clocks;
    int max_pedestrians;
    double crowding; /* pedestrians to 1,000 columns of path */
    char *time_zone; /* empty: that of the place */
} life_settings;

typedef struct {
    char *gpsd, *tracker_token; /* empty when not given */
    int stale_after;            /* seconds */
} gps_settings;

typedef struct {
    bool enabled;
    char *bind;
    int port;
    char *url, *join_address, *background, *background_credit; /* empty when not given */
    bool show_players;
    int cache_mb;
} map_settings;

typedef struct {
    bool enabled; /* else the world is made of its files alone */
    bool offline;
    char *mirror, *contact; /* empty when not given */
    int cache_mb, hourly_mb;
    int timeout; /* seconds */
    bool osm;
    char *overpass_url, *extracts_url, *geocoder_url, *models_url;
    int extract_mb;
    bool goto_geocoder;
} download_settings;

typedef struct {
    world_settings world;
    terrain_settings terrain;
    city_settings city;
    server_settings server;
    life_settings life;
    gps_settings gps;
    map_settings map;
    download_settings download;
    source_setting *sources;
    size_t source_count;
    service_setting *services;
    size_t service_count;
} settings;

/* Every setting at its default, and no source. */
settings *settings_new(void);
/* An unknown or bad setting is named with its file and line. */
settings *settings_load(const char *path, error *err);
/* Writes every setting with its comment. */
bool settings_save(const settings *config, const char *path, error *err);
/* Accepts NULL. */
void settings_free(settings *config);

/* The result is valid until the next call. `config` frees the texts that are put into it. */
source_setting *settings_add_source(settings *config, source_role role, const char *path);
service_setting *settings_add_service(settings *config);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(settings, settings_free)

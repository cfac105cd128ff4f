#include "config/schema.h"

#define WORLD(field) offsetof(settings, world.field)
#define TERRAIN(field) offsetof(settings, terrain.field)
#define CITY(field) offsetof(settings, city.field)
#define SERVER(field) offsetof(settings, server.field)
#define LIFE(field) offsetof(settings, life.field)
#define GPS(field) offsetof(settings, gps.field)
#define MAP(field) offsetof(settings, map.field)
#define DOWNLOAD(field) offsetof(settings, download.field)
#define SOURCE(field) offsetof(source_setting, field)
#define SERVICE(field) offsetof(service_setting, field)
#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

static const char *const role_names[ROLE_UNSET + 1] = {
    [ROLE_ELEVATION] = "elevation",   [ROLE_LANDCOVER] = "landcover", [ROLE_IMAGERY] = "imagery",
    [ROLE_BATHYMETRY] = "bathymetry", [ROLE_CANOPY] = "canopy",       [ROLE_OSM] = "osm",
    [ROLE_SURFACE] = "surface",       [ROLE_LIDAR] = "lidar",         [ROLE_VECTOR] = "vector",
};

const char *source_role_name(source_role role)
{
    return role_names[role];
}

/* clang-format off */
static const setting_row world_rows[] = {
    {"name", SETTING_TEXT, WORLD(name), "Terrablock",
     "The name of the save in the game's list of worlds.", .max = 256},
    {"origin", SETTING_PLACE, WORLD(origin_lat), "0,0",
     "The place on Earth at block 0,0, as LAT,LON.", .required = true},
    {"scale", SETTING_NUMBER, WORLD(scale), "1",
     "Blocks per metre, on all three axes.", .min = 0.001, .max = 16},
    {"rotate", SETTING_NUMBER, WORLD(rotate), "0",
     "The bearing that points up the map, so that a street grid runs along the blocks.", .min = -360, .max = 360},
    {"border", SETTING_METRES, WORLD(border), "0",
     "Metres from the origin to the world's edge; 0 for the extent of the sources.\n"
     "It may be widened at any time.", .max = 1e6},
    {"sea_level_y", SETTING_INT, WORLD(sea_level_y), "62",
     "The y of the sea's top water block. In a high inland world it lies below the floor.",
     .min = -200000, .max = 200000},
    {"min_y", SETTING_INT, WORLD(min_y), "-64",
     "The y of the lowest block.", .min = -2032, .max = 2016, .multiple_of = 16},
    {"height", SETTING_INT, WORLD(height), "384",
     "Blocks from floor to ceiling. min_y + height is at most 2032.", .min = 16, .max = 4064, .multiple_of = 16},
    {"outer_sea", SETTING_METRES, WORLD(outer_sea), "0",
     "The elevation in metres of the water beyond all sources.", .min = -12000, .max = 9000},
    {0},
};

static const setting_row terrain_rows[] = {
    {"trees", SETTING_SWITCH, TERRAIN(trees), "yes",
     .comment = "Grow trees where the map, canopy height, imagery or land cover shows them."},
    {"crowns", SETTING_SWITCH, TERRAIN(crowns), "yes",
     .comment = "Find single trees in fine canopy height and imagery; without it they are spread evenly."},
    {"grass", SETTING_SWITCH, TERRAIN(grass), "yes", .comment = "Grow grass and flowers on lawns and meadows."},
    {"undergrowth", SETTING_SWITCH, TERRAIN(undergrowth), "yes",
     .comment = "Put ferns, bushes, moss and fallen trunks in forests."},
    {"alpine", SETTING_SWITCH, TERRAIN(alpine), "yes",
     .comment = "Give mountains stunted trees at the tree line, and scree and snow above it."},
    {"desert_plants", SETTING_SWITCH, TERRAIN(desert_plants), "yes",
     .comment = "Grow dry bushes and cacti on arid ground."},
    {"crops", SETTING_SWITCH, TERRAIN(crops), "yes", .comment = "Sow fields."},
    {"ores", SETTING_SWITCH, TERRAIN(ores), "no",
     .comment = "Hide ores in the rock, for playing an exported world in survival."},
    {"imagery_colour", SETTING_SWITCH, TERRAIN(imagery_colour), "yes",
     .comment = "Colour bare and built ground as the imagery shows it."},
    {0},
};

static const setting_row city_rows[] = {
    {"buildings", SETTING_CHOICE, CITY(buildings), "full",
     "Buildings with floors, stairs and light; only their walls and roofs; only a line on the ground; or none.",
     CHOICES("full", "shell", "outline", "off")},
    {"streets", SETTING_SWITCH, CITY(streets), "yes",
     .comment = "Lay streets, paths and railways, with their bridges and tunnels."},
    {"signs", SETTING_SWITCH, CITY(signs), "yes",
     .comment = "Put up signs with the names of streets and buildings, and house numbers."},
    {"parks", SETTING_SWITCH, CITY(parks), "yes",
     .comment = "Furnish parks, ponds, creeks, playgrounds and pitches, and give bare parks paths."},
    {"yards", SETTING_SWITCH, CITY(yards), "yes",
     .comment = "Give houses walkways, drives and hedges; hang power lines; fill pools that imagery shows."},
    {"ivy", SETTING_SWITCH, CITY(ivy), "yes", .comment = "Let ivy climb neglected houses and garden walls."},
    {0},
};

static const setting_row server_rows[] = {
    {"bind", SETTING_TEXT, SERVER(bind), "0.0.0.0",
     "The address to listen on: 0.0.0.0 for everyone, 127.0.0.1 for this computer only.", .max = 255},
    {"port", SETTING_INT, SERVER(port), "25565",
     "The port to listen on; 0 takes any that is free.", .max = 65535},
    {"motd", SETTING_TEXT, SERVER(motd), "The real world, block by block",
     "Shown in the game's list of servers. \\n starts a second line.", .max = 1024},
    {"max_players", SETTING_INT, SERVER(max_players), "100",
     "How many players may be online at once.", .min = 1, .max = 10000},
    {"view_distance", SETTING_INT, SERVER(view_distance), "12",
     "The farthest that a player may see, in chunks of 16 blocks.", .min = 2, .max = 32},
    {"threads", SETTING_INT, SERVER(threads), "0",
     "Threads that make chunks; 0 for one per core.", .max = 256},
    {"memory_mb", SETTING_INT, SERVER(memory_mb), "384",
     "Megabytes to share out among the caches and queues.", .min = 64, .max = 1048576},
    {"auth", SETTING_CHOICE, SERVER(auth), "online",
     "Who may join: players whose account is checked, anyone under any name,\n"
     "or those whom a Velocity proxy vouches for.", CHOICES("online", "none", "velocity")},
    {"session_url", SETTING_TEXT, SERVER(session_url), "https://sessionserver.mojang.com",
     "The service that checks accounts when auth is online.", .max = 1024},
    {"velocity_secret", SETTING_TEXT, SERVER(velocity_secret), "",
     "The content of the proxy's forwarding.secret, when auth is velocity.", .max = 1024},
    {"whitelist", SETTING_SWITCH, SERVER(whitelist), "no",
     .comment = "Let in only operators and the players in whitelist.json."},
    {"game_mode", SETTING_CHOICE, SERVER(game_mode), "creative",
     "The mode in which new players start.", .min = MODE_CREATIVE, CHOICES("creative", "adventure", "spectator")},
    {"daylight", SETTING_CHOICE, SERVER(daylight), "fixed",
     "The sun stands still, runs the game's 20-minute day, or follows the real one.", CHOICES("fixed", "cycle", "real")},
    {"time", SETTING_TIME, SERVER(time), "noon",
     .comment = "The time of day when daylight is fixed: a time such as 18:30, ticks, or one of\n"
                "sunrise, day, noon, sunset, night and midnight."},
    {"build", SETTING_CHOICE, SERVER(build), "everyone",
     "Who may place and break blocks.", CHOICES("everyone", "whitelisted", "operators", "nobody")},
    {"design", SETTING_CHOICE, SERVER(design), "operators", "Who may reshape the ground with /design.",
     CHOICES("everyone", "whitelisted", "operators", "nobody")},
    {0},
};

static const setting_row life_rows[] = {
    {"pedestrians", SETTING_SWITCH, LIFE(pedestrians), "yes",
     .comment = "Let people walk on the pavements and paths near players."},
    {"max_pedestrians", SETTING_INT, LIFE(max_pedestrians), "500",
     "The most that walk at once, near all players together.", .max = 5000},
    {"crowding", SETTING_NUMBER, LIFE(crowding), "8",
     "Pedestrians to 1,000 square blocks of path.", .max = 200},
    {"clocks", SETTING_SWITCH, LIFE(clocks), "yes",
     .comment = "Show the real local time on mapped clocks, and on some in offices and bedrooms."},
    {"time_zone", SETTING_TEXT, LIFE(time_zone), "",
     "The clocks' zone, such as Europe/Paris; empty for that of the nearest town.", .max = 64},
    {0},
};

static const setting_row gps_rows[] = {
    {"gpsd", SETTING_TEXT, GPS(gpsd), "",
     "A gpsd to follow, as HOST or HOST:PORT; empty for none.", .max = 255},
    {"tracker_token", SETTING_TEXT, GPS(tracker_token), "",
     "The secret, of at least 16 characters, with which phones may report to the map's api/gps/report.", .max = 256},
    {"stale_after", SETTING_INT, GPS(stale_after), "15",
     "Seconds without a position after which a marker turns grey.", .min = 1, .max = 86400},
    {0},
};

static const setting_row map_rows[] = {
    {"enabled", SETTING_SWITCH, MAP(enabled), "yes",
     .comment = "Serve the map."},
    {"bind", SETTING_TEXT, MAP(bind), "127.0.0.1",
     "The address to listen on: 127.0.0.1 for this computer only, 0.0.0.0 for everyone.", .max = 255},
    {"port", SETTING_INT, MAP(port), "8123",
     "The port to listen on; 0 takes any that is free.", .max = 65535},
    {"url", SETTING_TEXT, MAP(url), "",
     "Where visitors find the map, if by a domain name or through a proxy: https://example.org/map/", .max = 1024},
    {"join_address", SETTING_TEXT, MAP(join_address), "",
     "The game's address as the map shows it, if not the map's own host: play.example.org", .max = 255},
    {"background", SETTING_TEXT, MAP(background), "",
     "Tiles to draw around the world, which visitors' browsers fetch: https://example.org/{z}/{x}/{y}.png",
     .max = 1024},
    {"background_credit", SETTING_TEXT, MAP(background_credit), "",
     "The owner of those tiles.", .max = 1024},
    {"show_players", SETTING_SWITCH, MAP(show_players), "yes",
     .comment = "Show visitors where the players are."},
    {"cache_mb", SETTING_INT, MAP(cache_mb), "512",
     "Megabytes of disk for the map's tiles, in cache/map.", .max = 1048576},
    {0},
};

static const setting_row download_rows[] = {
    {"enabled", SETTING_SWITCH, DOWNLOAD(enabled), "no",
     .comment = "Download what the world's own files do not cover."},
    {"offline", SETTING_SWITCH, DOWNLOAD(offline), "no",
     .comment = "Use what has been downloaded, and ask for nothing more."},
    {"mirror", SETTING_TEXT, DOWNLOAD(mirror), "",
     "One server that stands in for all services: https://HOST/PATH is asked for as MIRROR/HOST/PATH.", .max = 1024},
    {"contact", SETTING_TEXT, DOWNLOAD(contact), "",
     "Your web or mail address, sent with each request so that a service's operators can reach you.", .max = 256},
    {"cache_mb", SETTING_INT, DOWNLOAD(cache_mb), "4096",
     "Megabytes of disk for downloads, in cache/downloads.", .min = 1, .max = 16777216},
    {"hourly_mb", SETTING_INT, DOWNLOAD(hourly_mb), "2048",
     "The most megabytes that players may cause to be downloaded in an hour.",
     .min = 1, .max = 16777216},
    {"timeout", SETTING_INT, DOWNLOAD(timeout), "30",
     "Seconds of silence after which a request has failed. Slow services get six times as long.", .min = 1, .max = 3600},
    {"osm", SETTING_SWITCH, DOWNLOAD(osm), "yes",
     .comment = "Download OpenStreetMap too."},
    {"overpass_url", SETTING_TEXT, DOWNLOAD(overpass_url),
     "https://overpass-api.de/api/interpreter https://overpass.private.coffee/api/interpreter",
     "The Overpass service that gives the first kilometre, then any that stand in for it; empty for none.", .max = 4096},
    {"extracts_url", SETTING_TEXT, DOWNLOAD(extracts_url), "https://download.geofabrik.de/index-v1.json",
     "The list of OpenStreetMap extracts, in Geofabrik's form; empty for none.", .max = 4096},
    {"extract_mb", SETTING_INT, DOWNLOAD(extract_mb), "2560",
     "Megabytes of the largest extract to download.", .min = 1, .max = 1048576},
    {"models_url", SETTING_TEXT, DOWNLOAD(models_url), "https://3dmr.eu/api",
     "The 3D Model Repository, for landmarks that OpenStreetMap links to it; empty for none.", .max = 1024},
    {"geocoder_url", SETTING_TEXT, DOWNLOAD(geocoder_url), "https://photon.komoot.io/api",
     "The Photon service that finds places by name.", .max = 1024},
    {"goto_geocoder", SETTING_SWITCH, DOWNLOAD(goto_geocoder), "no",
     .comment = "Send it what players type after /goto, when the world's own map has no such name."},
    {0},
};

static const setting_row source_rows[] = {
    {"role", SETTING_CHOICE, SOURCE(role), NULL,
     "what the data shows", .choices = role_names, .required = true},
    {"path", SETTING_TEXT, SOURCE(path), NULL,
     "a file or a folder; a relative path starts at this folder", .max = 4096, .required = true},
    {"crs", SETTING_TEXT, SOURCE(crs), NULL,
     "the coordinate system, such as EPSG:32618", .max = 16384},
    {"z_unit", SETTING_TEXT, SOURCE(z_unit), NULL,
     "the unit of the values, such as ft", .max = 64},
    {"z_offset", SETTING_METRES, SOURCE(z_offset), "0",
     "metres to add to every value", .min = -20000, .max = 20000},
    {"bands", SETTING_TEXT, SOURCE(bands), NULL,
     "which bands to read", .max = 256},
    {"legend", SETTING_TEXT, SOURCE(legend), NULL,
     "what the codes of land cover mean", .max = 16384},
    {"encoding", SETTING_TEXT, SOURCE(encoding), NULL,
     "how heights are packed into colours", .max = 64},
    {"nodata", SETTING_TEXT, SOURCE(nodata), NULL,
     "a stored value that stands for no data", .max = 64},
    {"depths", SETTING_CHOICE, SOURCE(depths), "auto",
     "bathymetry as negative or positive depths, or as elevations of the bed",
     CHOICES("auto", "negative", "positive", "bed")},
    {"clip", SETTING_TEXT, SOURCE(clip), NULL,
     "the part of an OpenStreetMap or vector file to use, as LAT,LON,LAT,LON", .max = 256},
    {"layer", SETTING_TEXT, SOURCE(layer), NULL,
     "the layer of a vector file to use", .max = 1024},
    {"tags", SETTING_TEXT, SOURCE(tags), NULL,
     "what its features are, such as building=yes, height={COLUMN}", .max = 65536},
    {"where", SETTING_TEXT, SOURCE(where), NULL,
     "which of them to use, such as status = 'built'", .max = 4096},
    {"priority", SETTING_INT, SOURCE(priority), "0",
     "a higher one wins over a finer one", .min = -1000, .max = 1000},
    {"credit", SETTING_TEXT, SOURCE(credit), NULL,
     "the data's owner, shown to players as they join", .max = 1024},
    {0},
};

static const setting_row service_rows[] = {
    {"name", SETTING_TEXT, SERVICE(name), NULL,
     "of a built-in service to change, or of a new one", .max = 64, .required = true},
    {"enabled", SETTING_SWITCH, SERVICE(enabled), "yes", .comment = "no leaves it out"},
    {"priority", SETTING_INT, SERVICE(priority), "0",
     "a higher one wins over a finer one", .min = -1000, .max = 1000},
    {"title", SETTING_TEXT, SERVICE(title), NULL, "its name for people", .max = 64},
    {"role", SETTING_CHOICE, SERVICE(role), NULL, "what the data shows", .choices = role_names},
    {"kind", SETTING_TEXT, SERVICE(kind), NULL, "xyz, wmts, wms, arcgis or cog", .max = 16},
    {"url", SETTING_TEXT, SERVICE(url), NULL, "its address, then any mirrors after spaces", .max = 4096},
    {"query", SETTING_TEXT, SERVICE(query), NULL, "fields to add to it, such as layers=dem", .max = 1024},
    {"infrared_query", SETTING_TEXT, SERVICE(infrared_query), NULL,
     "the same for a second picture, whose first band is infrared", .max = 1024},
    {"covers", SETTING_TEXT, SERVICE(covers), NULL,
     "where to ask, as LAT,LON,LAT,LON; several between semicolons", .max = 4096},
    {"zoom", SETTING_INT, SERVICE(zoom), "0", "of its finest tiles", .max = 20},
    {"tile_size", SETTING_INT, SERVICE(tile_size), "0", "pixels along a tile or file", .max = 131072},
    {"file_degrees", SETTING_INT, SERVICE(file_degrees), "0", "degrees along a file", .max = 90},
    {"resolution", SETTING_METRES, SERVICE(resolution), "0", "the finest detail in the data", .max = 100000},
    {"base_zoom", SETTING_INT, SERVICE(base_zoom), "0", "beyond it, tiles exist only in places", .max = 20},
    {"base_resolution", SETTING_METRES, SERVICE(base_resolution), "0", "the detail elsewhere", .max = 100000},
    {"coarsest", SETTING_METRES, SERVICE(coarsest), "0", "it is not asked for wider cells", .max = 1e6},
    {"crs", SETTING_TEXT, SERVICE(crs), NULL, "of a single GeoTIFF, such as EPSG:2056", .max = 64},
    {"encoding", SETTING_TEXT, SERVICE(encoding), NULL, "how heights are packed into colours", .max = 64},
    {"legend", SETTING_TEXT, SERVICE(legend), NULL, "what the codes of land cover mean", .max = 16384},
    {"nodata", SETTING_TEXT, SERVICE(nodata), NULL, "a stored value that stands for no data", .max = 64},
    {"depths", SETTING_CHOICE, SERVICE(depths), "auto", "the sign of bathymetry",
     CHOICES("auto", "negative", "positive", "bed")},
    {"white", SETTING_NUMBER, SERVICE(white), "0", "the sensor's number for full brightness", .max = 65534},
    {"date", SETTING_TEXT, SERVICE(date), NULL, "of the data, in words", .max = 64},
    {"credit", SETTING_TEXT, SERVICE(credit), NULL, "the data's owner, shown once it is used", .max = 1024},
    {0},
};

const setting_section setting_sections[] = {
    {"world",
     "Where the world lies. Origin, scale, rotate, sea_level_y, min_y and height are fixed\n"
     "once a region, an edit or a model has been saved.", .rows = world_rows},
    {"terrain", "How the ground is made.", .rows = terrain_rows},
    {"city", "What is made of OpenStreetMap.", .rows = city_rows},
    {"server", "Who gets in, and what they may do.", .rows = server_rows},
    {"life", "What moves near players. None of it is saved.", .rows = life_rows},
    {"gps", "Real positions, shown as poles in the world and on the map.", .rows = gps_rows},
    {"map", "The live map, for web browsers.", .rows = map_rows},
    {"download", "Open data from the internet.", .rows = download_rows},
    {"service",
     "Where rasters are downloaded from: `terrablock doctor` lists the built-in services.\n"
     "A service block changes one of those, or adds another.",
     .rows = service_rows, .is_service = true},
    {"source",
     "The data: a source block for each file or folder. Where sources of one role overlap,\n"
     "the finest wins. Beyond role and path, give only what a file does not state itself.",
     .rows = source_rows, .is_source = true},
    {0},
};
/* clang-format on */

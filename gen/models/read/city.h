/* What CityGML and CityJSON have in common: the names of things, and the way from an object's faces in the
 * file's coordinates to a model that stands on Earth. */
#pragma once
#include "gen/models/read/reading.h"

typedef enum {
    CITY_OTHER,   /* roads, water, land, relief, and names that are no objects */
    CITY_OBJECT,  /* becomes a model */
    CITY_PART,    /* of an object, with levels of detail of its own */
    CITY_FIXTURE, /* the same, for chimneys, balconies and the like */
    CITY_INDOORS, /* rooms and what is in them */
} city_class;

/* Also sets the kind, for the classes that can become a model. */
city_class city_classify(const char *type, object_kind *kind);
/* Leaves `role` alone, and returns false, for a name that is no kind of surface. */
bool city_role(const char *type, mesh_role *role);

typedef struct {
    object_facts facts;
    mesh *shape; /* only its materials */
    polygon_list *polygons;
    bool is_footprint; /* its polygons are only the ground that it covers */
    double stated_height;
} city_object;

city_object city_object_new(object_kind kind, const char *id);
void city_object_clear(city_object *object);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(city_object, city_object_clear)

void city_note_attribute(city_object *object, const char *name, const char *value);
/* Starts a polygon. Fails when the object has grown too large. */
bool city_start_polygon(city_object *object, const material *look, error *err);
/* Drops the polygons from `later` on if those from `earlier` up to them cover the same ground, and with
 * `in_height` the same heights too: they are then the same shape said again, or more coarsely. */
void city_drop_if_covered(city_object *object, size_t earlier, size_t later, bool in_height);

/* Gives the material the image that the file links to. One that is missing is counted, for a single warning.
 */
bool city_find_image(const source_file *file, const char *link, material *look, error *err);

/* What the file says of its coordinates. */
typedef struct {
    const char *name;   /* may be NULL */
    bool is_east_first; /* whatever order the system defines */
    bool has_anchor;    /* of a local system: the coordinates of its origin in another */
    vec3 anchor;
    const char *anchor_name;
} stated_crs;

/* For local coordinates: the point, in metres, that --at stands for. Without it the first object decides. */
void city_set_origin(reading *session, vec3 origin);
/* Takes the object's polygons. Like `reading_deliver`, it fails only when the import must end. */
bool city_deliver(const source_file *file, city_object *object, stated_crs stated, error *err);
/* Counts an object of a type that is not imported. */
void city_leave_out(reading *session, const char *type);
/* Gives the warnings that sum up, and frees what the above kept in the session. */
void city_finish(reading *session);

/* The files behind a world's OpenStreetMap sources. */
#pragma once
#include "config/settings.h"
#include "gen/osm/read/element.h"

/* Below any that the settings allow. Overpass answers lie in between, the newest highest. */
enum { PRIORITY_OF_EXTRACTS = -2000 };
/* Of the outlines that are traced from a survey, which give way to all that is mapped. */
enum { PRIORITY_OF_TRACED = -1001 };

typedef struct {
    char *path; /* absolute */
    int priority;
    fixed_box clip;
    bool is_in_folder, is_downloaded;
    /* An Overpass answer has all that is mapped in `box`: what an older download has there besides is gone.
     */
    bool is_answer;
    fixed_box box;
    const source_setting *layer; /* if it is a vector source, and not OpenStreetMap */
} osm_file;

/* Of osm_file: in the order of the settings, and within a folder by name. The caller frees it. */
GArray *osm_files_find(const settings *config, const char *folder, error *err);

/* Tells the format from the content. */
bool osm_file_read(const osm_file *file, const element_sink *sink, error *err);

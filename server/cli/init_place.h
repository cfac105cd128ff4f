/* The origin of a new world, from a place's name. */
#pragma once
#include <stdio.h>

#include "config/lat_lon.h"
#include "config/settings.h"

/* Asks the geocoder once, and tells `notes` what it chose and what else has the name. */
bool init_find_place(const download_settings *config, const char *name, FILE *notes, lat_lon *out,
                     error *err);

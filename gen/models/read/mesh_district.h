/* One mesh that is many buildings, as cities export to OBJ. */
#pragma once
#include "gen/models/read/city.h"

/* If the faces form separate buildings over a wide area, sets `is_district` and delivers each on its own.
 * z is up, and `box` is about the faces in metres. */
bool district_deliver(const source_file *file, const city_object *whole, bounds box, bool *is_district,
                      error *err);

/* Fetching and placing the models that OpenStreetMap links to the 3D Model Repository. In a world that does
 * not download, these do nothing. */
#pragma once
#include "server/world/jobs.h"

/* For a job: waits for those in the area. One that fails is a warning, and its mapped building stays. */
void landmarks_fetch(world *place, column_box area, job_link *link);

typedef struct landmark_watch landmark_watch;

/* For a server: places them on a thread of its own, as the map arrives. May return NULL. */
landmark_watch *landmarks_watch(world *place);
/* After the downloads have been interrupted. Accepts NULL. */
void landmarks_unwatch(landmark_watch *watch);

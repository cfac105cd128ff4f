/* What is mapped around one tile, fetched once and sorted by place, so that the many small questions about
 * its buildings need no query. One thread uses it. */
#pragma once
#include "gen/city/survey.h"

typedef struct vicinity vicinity;

vicinity *vicinity_new(survey *around, column_box area);
void vicinity_free(vicinity *near);
survey *vicinity_survey(const vicinity *near);

/* Features that are yet to be taken, for as long as the vicinity lasts. */
typedef struct {
    feature_list all;
    column_box box;
    const struct shelf *sorted; /* NULL: any of them may touch the box */
    column_box strips;
    size_t word;
    uint64_t candidates; /* of the word before */
} feature_walk;

/* Those of one theme whose boxes touch `box`, in the order of any query. It may lie beyond the area. */
feature_walk vicinity_walk(vicinity *near, column_box box, theme wanted);
/* NULL after the last. */
const feature *feature_next(feature_walk *walk);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(vicinity, vicinity_free)

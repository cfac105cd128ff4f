/* What a planner may ask about any place, within or beyond its tile. The answers are the same whoever asks,
 * so what is settled from them alone is the same in every tile. One thread uses a survey.
 * Once something cannot be read, answers are empty and the survey has failed: its results must be dropped. */
#pragma once
#include "gen/layers/layers.h"
#include "gen/osm/index.h"

/* How far beyond a tile its plan may look, in blocks: stamps cover this much and no more. */
enum {
    CITY_REACH = 512,
    STRUCTURE_REACH = 2560, /* for THEME_STRUCTURE, and the ground and ways along those features */
};

typedef struct survey survey;

survey *survey_new(osm_index *mapped, layers *stack, const geo *frame);
void survey_free(survey *around);
/* False, with the cause, if it has failed. A maker of cached values must check this. */
bool survey_check(const survey *around, error *err);
void survey_fail(survey *around, const error *cause);

/* Valid until the survey is freed. */
feature_list survey_features(survey *around, column_box area, unsigned themes);

/* Levels are y with fractions: the top block is at the rounded level. */
typedef struct {
    float level; /* of the land before any street is laid on it, or of the water's surface */
    float bed;   /* equal to `level` on land */
} ground_sample;

static inline bool ground_is_water(ground_sample ground)
{
    return ground.bed < ground.level;
}

/* The first call in a tile may take milliseconds; the rest are quick. */
ground_sample survey_ground(survey *around, column_pos at);
/* Of the designs that are felt in the area; 0 without any. A cache of what is settled from the ground adds it
 * to its keys. */
uint64_t survey_design_stamp(const survey *around, column_box area);
/* The layers of the tile that holds the column, until the next question about them. NULL after a failure. */
const band_set *survey_layers(survey *around, column_pos at);
/* The levels of a surveyed roof by column of `box`, with NaN for none. NULL where no survey shows one over
 * the columns that `within` marks. The caller frees it. */
float *survey_roof(survey *around, column_box box, const uint8_t *within);
/* As stored in the layers; false without imagery that is fine enough. */
bool survey_colour(survey *around, column_pos at, double coarsest_m, rgb *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(survey, survey_free)

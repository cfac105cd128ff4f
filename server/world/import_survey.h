/* Holding models that are about to be stored against the ground and the top of the world. */
#pragma once
#include "gen/generator.h"
#include "gen/models/import/batch.h"

typedef struct {
    generator *gen;
    GPtrArray *warnings; /* of models that are buried or cut off */
    built_model tallest; /* of those that follow the ground; owns only its name */
} ground_survey;

/* Also sets `wall_height`. */
bool import_survey_model(ground_survey *survey, built_model *model, error *err);
/* After the last model. */
bool import_survey_finish(ground_survey *survey, error *err);

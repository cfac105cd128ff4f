/* What is mapped, planned tile by tile and painted chunk by chunk. Any thread may call these. */
#pragma once
#include "gen/city/draft.h"

typedef struct city city;
typedef struct city_plan city_plan;

/* All that is passed must outlive the result. */
city *city_new(const city_inputs *inputs, osm_index *mapped, layers *stack, size_t memory_budget);
/* Accepts NULL. */
void city_free(city *town);
const city_inputs *city_inputs_of(const city *town);
/* Drops whatever was settled, as when the models have changed. */
void city_forget(city *town);
/* A model replaces whole buildings. So this is both what a model in the area can change, and where a model
 * can change the area. */
column_box city_model_reach(city *town, column_box area);
/* All that a model in the area can change: those buildings, their yards, and bridges. */
column_box city_model_influence(city *town, column_box area);
/* Of all models that can change the area; 0 without any. */
bool city_models_stamp(city *town, column_box area, uint64_t *out, error *err);
/* Without any, that stamp is 0 for every part of the area. */
bool city_has_models_near(city *town, column_box area);
/* Of the settings that decide how a model becomes a building, with or without a map. */
uint64_t city_builder_stamp(const city_inputs *inputs);
/* Of the settings and sources that the plans of the area can depend on, beyond its own layers. */
bool city_stamp(city *town, column_box area, uint64_t *out, error *err);

/* Changes `ground` to fit. `under_model` marks columns of its grid. */
city_plan *city_plan_make(city *town, const terrain *land, plan *ground, const uint8_t *under_model,
                          error *err);
/* Accepts NULL. */
void city_plan_free(city_plan *made);
size_t city_plan_size(const city_plan *made);
/* NULL for 0. */
const plan_owner *city_plan_owner(const city_plan *made, uint16_t number);
/* As in the draft. */
const GArray *city_plan_footways(const city_plan *made);
const struct building_plan *city_plan_buildings(const city_plan *made);

/* The chunk already holds its ground. */
void city_paint(const city_plan *made, const plan *ground, chunk *blocks);

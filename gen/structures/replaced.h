/* Mapped bridges that give way to imported ones. Each way goes or stays whole. */
#pragma once
#include "gen/city/draft.h"

/* A failure goes to the survey. */
bool bridge_is_replaced(models *placed, survey *around, const feature *way);
/* Of the replaced ways that would show in the area; 0 without any. */
uint64_t replaced_bridges_stamp(models *placed, survey *around, column_box area);
/* The area, with all the ways that a model in it can replace. */
column_box replaceable_bridges_extent(survey *around, column_box area);

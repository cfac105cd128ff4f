/* A house, and how its people keep it. */
#pragma once
#include "gen/grounds/steps.h"

typedef struct {
    block_choices walk, boundary, flowers;
    block_state drive;
    float depth_m, boundary_m, raggedness, wildness, ivy_percent;
    float shrub_percent, flower_percent;
    bool has_front, has_mailbox, has_car, has_hoop;
} yard_look;

typedef struct {
    const building *house;
    yard_look look;
} household;

household household_of(const city_inputs *inputs, const building *house);

/* Not a kiosk or a café, though it be built like a house. */
bool is_home(const building *house);

static inline bool is_outbuilding(const building *house)
{
    return house->purpose == PURPOSE_GARAGE || house->purpose == PURPOSE_SHED ||
           house->purpose == PURPOSE_GREENHOUSE || house->purpose == PURPOSE_CANOPY;
}

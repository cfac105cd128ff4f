/* Where a player looks. */
#pragma once
#include "core/units.h"
#include "gen/geo/geo.h"
#include "net/pose.h"

#define EYE_HEIGHT 1.62

/* One block long. */
static inline map_offset gaze_direction(pose gaze)
{
    double yaw = radians_of(gaze.yaw), pitch = radians_of(gaze.pitch);
    return (map_offset){-sin(yaw) * cos(pitch), -sin(pitch), cos(yaw) * cos(pitch)};
}

/* The block that lies this far before the eyes. */
static inline block_pos gaze_block(pose gaze, double distance)
{
    map_offset ahead = gaze_direction(gaze);
    return pose_block((pose){.x = gaze.x + distance * ahead.x,
                             .y = gaze.y + EYE_HEIGHT + distance * ahead.y,
                             .z = gaze.z + distance * ahead.z});
}

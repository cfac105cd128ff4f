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

/* Degrees clockwise from true north, from 0 up to 360. In a turned world that is not the game's north. */
static inline double gaze_heading(pose gaze, const geo *frame)
{
    lat_lon place = geo_to_lat_lon(frame, (map_point){gaze.x, gaze.z});
    map_offset north = local_to_map(geo_local_frame(frame, place), (local_offset){.north = 1});
    return fmod(fmod(gaze.yaw - degrees_of(atan2(-north.x, north.z)), 360) + 360, 360);
}

/* The block that lies this far before the eyes. */
static inline block_pos gaze_block(pose gaze, double distance)
{
    map_offset ahead = gaze_direction(gaze);
    return pose_block((pose){.x = gaze.x + distance * ahead.x,
                             .y = gaze.y + EYE_HEIGHT + distance * ahead.y,
                             .z = gaze.z + distance * ahead.z});
}

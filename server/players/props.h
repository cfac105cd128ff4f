/* Props: entities that are only shown, to the players that their owner chooses, and never saved. A prop comes
 * and goes by itself as players get within its sight and hold its chunk. For the loop only. */
#pragma once
#include "net/props.h"
#include "server/players/player.h"

typedef struct prop prop;

/* `{0}` is everybody. */
typedef struct {
    player_id only;                                   /* 0: anybody */
    bool (*admits)(const player *who, void *context); /* NULL: all; asked again four times a second */
    void *context;
} prop_audience;

/* Each of these reaches the watchers before the loop sleeps. The look and its text are copied. Only a figure
 * should have a yaw or pitch in its pose. The owner frees a prop, at the latest in its `free` hook. */
prop *prop_new(server *srv, const prop_look *look, pose at, prop_audience audience);
/* Accepts NULL. */
void prop_free(prop *own);
/* These two send nothing when nothing changes. The kind must stay. */
void prop_move(prop *own, pose to);
void prop_restyle(prop *own, const prop_look *look);
/* Makes `*own` at this place if it is NULL, and else only restyles it. */
void prop_show(server *srv, prop **own, const prop_look *look, pose at, prop_audience audience);

int32_t prop_entity(const prop *own);
bool prop_is_seen(const prop *own);

/* For the server. */
int32_t props_next_entity(server *srv);
void props_tick(server *srv);
void props_forget(player *who);

#include "server/players/props.h"

#include "net/entities.h"
#include "server/state.h"

enum { TICKS_PER_REVIEW = 5, SIGHT_SLACK = 4 /* so that nothing flickers at the edge of sight */ };

struct prop {
    server *srv;
    GList node; /* in the server's list */
    int32_t entity;
    prop_kind kind;
    int sight;
    pose at;
    prop_audience audience;
    GPtrArray *watchers;        /* in the order of joining, like the server's players */
    buffer look[VERSION_COUNT]; /* frames */
};

static bool can_see(const player *who, const prop *own, bool saw)
{
    const prop_audience *audience = &own->audience;
    double east = who->at.x - own->at.x, south = who->at.z - own->at.z,
           sight = own->sight + saw * SIGHT_SLACK;
    return (audience->only == 0 || audience->only == who->id) &&
           east * east + south * south <= sight * sight && player_has_chunk(who, pose_chunk(own->at)) &&
           (!audience->admits || audience->admits(who, audience->context));
}

static void review_watchers(prop *own)
{
    const GPtrArray *players = own->srv->players;
    guint next = 0;
    for (guint i = 0; i < players->len; i++) {
        player *who = players->pdata[i];
        bool saw = next < own->watchers->len && own->watchers->pdata[next] == who;
        bool sees = can_see(who, own, saw);
        if (sees && !saw) {
            g_ptr_array_insert(own->watchers, (int)next, who);
            send_prop(who->out, own->entity, own->kind, own->at);
            send_frames(who->out, &own->look[who->out->version->index]);
        } else if (saw && !sees) {
            g_ptr_array_remove_index(own->watchers, next);
            send_entity_removal(who->out, own->entity);
        }
        next += sees;
    }
}

/* Players count up from 1, and props down from the top. */
int32_t props_next_entity(server *srv)
{
    enum { PROP_IDS = 1 << 30 };
    return INT32_MAX - (int32_t)(srv->props_made++ % PROP_IDS);
}

prop *prop_new(server *srv, const prop_look *look, pose at, prop_audience audience)
{
    prop *own = g_new(prop, 1);
    *own = (prop){.srv = srv,
                  .node = {.data = own},
                  .entity = props_next_entity(srv),
                  .kind = look->kind,
                  .at = at,
                  .audience = audience,
                  .watchers = g_ptr_array_new()};
    g_queue_push_tail_link(&srv->props, &own->node);
    prop_restyle(own, look);
    review_watchers(own);
    return own;
}

void prop_free(prop *own)
{
    if (!own)
        return;
    for (guint i = 0; i < own->watchers->len; i++) {
        const player *who = own->watchers->pdata[i];
        send_entity_removal(who->out, own->entity);
    }
    g_queue_unlink(&own->srv->props, &own->node);
    for (int i = 0; i < VERSION_COUNT; i++)
        buffer_free(&own->look[i]);
    g_ptr_array_unref(own->watchers);
    g_free(own);
}

typedef struct {
    const prop *own;
    pose to;
} move;

static void write_move(outbox *out, const void *context)
{
    const move *step = context;
    send_entity_move(out, step->own->entity, step->own->at, step->to, true);
}

void prop_move(prop *own, pose to)
{
    if (pose_equal(own->at, to))
        return;
    send_to_each(own->srv, own->watchers, write_move, &(move){own, to});
    own->at = to;
}

void prop_restyle(prop *own, const prop_look *look)
{
    g_assert(look->kind == own->kind);
    own->sight = look->sight > 0 ? look->sight : PROP_SIGHT;
    bool has_changed = false;
    for (int i = 0; i < VERSION_COUNT; i++) {
        outbox *draft = &own->srv->shared[i];
        buffer *kept = &own->look[i];
        draft->frames.size = 0;
        send_prop_look(draft, own->entity, look);
        has_changed |=
            kept->size != draft->frames.size || memcmp(kept->data, draft->frames.data, kept->size) != 0;
        kept->size = 0;
        buffer_put(kept, draft->frames.data, draft->frames.size);
    }
    for (guint i = 0; has_changed && i < own->watchers->len; i++) {
        const player *who = own->watchers->pdata[i];
        send_frames(who->out, &own->look[who->out->version->index]);
    }
}

void prop_show(server *srv, prop **own, const prop_look *look, pose at, prop_audience audience)
{
    if (*own)
        prop_restyle(*own, look);
    else
        *own = prop_new(srv, look, at, audience);
}

int32_t prop_entity(const prop *own)
{
    return own->entity;
}

bool prop_is_seen(const prop *own)
{
    return own->watchers->len > 0;
}

void props_tick(server *srv)
{
    for (GList *node = srv->props.head; node; node = node->next) {
        prop *own = node->data;
        if ((srv->ticks + (uint64_t)own->entity) % TICKS_PER_REVIEW == 0)
            review_watchers(own);
    }
}

void props_forget(player *who)
{
    for (GList *node = who->srv->props.head; node; node = node->next) {
        prop *own = node->data;
        g_ptr_array_remove(own->watchers, who);
    }
}

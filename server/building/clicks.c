/* From a player's packets to the rules, and back. */
#include "server/building/builder.h"
#include "server/building/rules/states.h"

/* The game's reach in creative mode, and its allowance for lag. */
static const double reach = 5, reach_allowance = 1;

/* In creative mode these break nothing. */
static const char weapons[] = "*_sword trident mace debug_stick";

enum { MAX_BYSTANDERS = 16 };

typedef struct {
    build_task base;
    click hit;
    bool off_hand;
    bool may_build;
    error refusal; /* when they may not */
    pose bystanders[MAX_BYSTANDERS];
    int bystander_count;

    /* Results. */
    block_update seen[2]; /* the clicked block and its neighbour, as they were */
    bool changed, opens_sign, sign_front;
    block_pos sign;
} click_task;

static bool stands_in(pose feet, block_pos at)
{
    /* A little less than a crouching player, so that rounding never refuses what the client allowed. */
    const double half_width = 0.29, height = 1.49, sole = 0.01;
    return fabs(feet.x - at.x - 0.5) < 0.5 + half_width && fabs(feet.z - at.z - 0.5) < 0.5 + half_width &&
           feet.y + sole < at.y + 1 && feet.y + height > at.y;
}

static bool buries_somebody(const click_task *work, block_pos at)
{
    for (int i = 0; i < work->bystander_count; i++) {
        if (stands_in(work->bystanders[i], at) && block_is(draft_get(&work->base.blocks, at), BLOCK_IS_CUBE))
            return true;
    }
    return false;
}

static void look(click_task *work)
{
    block_pos beside = block_beside(work->hit.at, work->hit.side);
    work->seen[0] = (block_update){work->hit.at, draft_get(&work->base.blocks, work->hit.at)};
    work->seen[1] = (block_update){beside, draft_get(&work->base.blocks, beside)};
}

static bool check_builder(const click_task *work, error *err)
{
    return work->may_build || error_set(err, "%s", work->refusal.message);
}

static bool commit(click_task *work, error *err)
{
    bool ok = build_commit(&work->base, err);
    work->changed = ok && work->base.blocks.changes->len > 0;
    return ok;
}

static void open_if_sign(click_task *work, block_pos at)
{
    block_state state = draft_get(&work->base.blocks, at);
    error unused;
    work->opens_sign =
        work->may_build && block_is_sign(state) && build_check_area(&work->base, at, at, &unused);
    work->sign = at;
    work->sign_front = !block_is_sign(work->seen[0].state) || !same_position(at, work->hit.at) ||
                       sign_faces(state, at, work->hit.from);
}

static bool place(click_task *work, error *err)
{
    block_pos at;
    if (!rules_place(&work->base.blocks, &work->hit, &at) || buries_somebody(work, at))
        return true;
    if (!check_builder(work, err) || !commit(work, err))
        return false;
    if (name_matches(work->hit.item, "*_sign"))
        open_if_sign(work, at);
    return true;
}

/* Visitors get through doors everywhere, so protection is set aside until the click is known to be more. */
static use_kind try_use(click_task *work)
{
    bool overrides = work->base.overrides_protection;
    work->base.overrides_protection = true;
    use_kind kind = rules_use(&work->base.blocks, &work->hit);
    work->base.overrides_protection = overrides;
    return kind;
}

static bool run_use(build_task *base, error *err)
{
    click_task *work = (click_task *)base;
    look(work);
    use_kind kind = try_use(work);
    if (kind == USE_NONE)
        return place(work, err);
    /* The client repeats a click with the other hand when it thinks that the first did nothing. */
    if (work->off_hand || (kind != USE_SIGN && base->blocks.changes->len == 0))
        return true;
    if (kind == USE_SIGN) {
        open_if_sign(work, work->hit.at);
        return true;
    }
    return (kind == USE_PASSAGE ||
            (check_builder(work, err) && build_check_area(base, work->hit.at, work->hit.at, err))) &&
           commit(work, err);
}

static bool run_break(build_task *base, error *err)
{
    click_task *work = (click_task *)base;
    look(work);
    if (name_matches(work->hit.item, weapons))
        return true;
    rules_break(&base->blocks, work->hit.at);
    return check_builder(work, err) && commit(work, err);
}

static bool run_use_on_fluid(build_task *base, error *err)
{
    click_task *work = (click_task *)base;
    look(work);
    rules_use_on_fluid(&base->blocks, work->hit.item, work->hit.from, reach);
    return (base->blocks.changes->len == 0 || check_builder(work, err)) && commit(work, err);
}

static bool run_pick(build_task *base, error *err G_GNUC_UNUSED)
{
    look((click_task *)base);
    return true;
}

static void finish_pick(build_task *base, player *who)
{
    if (who && base->ok)
        inventory_pick(who, ((click_task *)base)->seen[0].state);
}

/* The game's client takes back a refused edit at the acknowledgement; others need to be told. What was seen
 * is only known to be current while no later task exists. */
static void correct(const click_task *work, player *who)
{
    if (work->changed || work->base.unreadable || work->base.number != work->base.shop->tasks_submitted)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(work->seen); i++) {
        block_pos at = work->seen[i].at;
        error outside;
        if (build_check_extent(&work->base, at, at, &outside) &&
            player_has_chunk(who, chunk_of_column(column_of_block(at))))
            send_block_updates(who->out, &work->seen[i], 1);
    }
}

static void finish_click(build_task *base, player *who)
{
    const click_task *work = (click_task *)base;
    if (!who)
        return;
    correct(work, who);
    if (work->opens_sign && !player_is_muted(who)) {
        who->building->writes_sign = true;
        who->building->sign = work->sign;
        send_sign_editor(who->out, work->sign, work->sign_front);
    }
}

static void submit_click(player *who, workshop *shop, build_task kind, click hit, hand used)
{
    /* A click on land that was never sent would have it made on the queue that all edits wait in. */
    if (who->mode == MODE_SPECTATOR || who->awaits_teleport ||
        !player_has_chunk(who, chunk_of_column(column_of_block(hit.at))) ||
        !within_reach(who->at, hit.at, reach + reach_allowance)) {
        build_decline(who, kind.sequence);
        return;
    }
    click_task *work = g_new(click_task, 1);
    *work = (click_task){.base = kind, .hit = hit, .off_hand = used == HAND_OFF};
    work->hit.from = who->at;
    work->hit.sneaking = who->sneaking;
    work->hit.item = item_in_hand(who, used);
    work->may_build = builder_check(who, &work->refusal);
    const GPtrArray *players = server_players(who->srv);
    for (guint i = 0; i < players->len && work->bystander_count < MAX_BYSTANDERS; i++) {
        const player *other = players->pdata[i];
        if (other->mode != MODE_SPECTATOR &&
            (stands_in(other->at, hit.at) || stands_in(other->at, block_beside(hit.at, hit.side))))
            work->bystanders[work->bystander_count++] = other->at;
    }
    error too_many;
    build_submit(shop, (caller){who->srv, who->id}, &work->base, &too_many);
}

static bool tool_takes(player *who, const workshop *shop, tool_gesture gesture, const block_pos *clicked)
{
    return shop->tool && shop->tool(who, gesture, clicked, shop->tool_context);
}

static bool tool_takes_action(player *who, const workshop *shop, player_action action)
{
    if (action.kind == ACTION_START_DIGGING && tool_takes(who, shop, GESTURE_HIT, &action.at)) {
        build_decline(who, action.sequence);
        return true;
    }
    bool is_drop = action.kind == ACTION_DROP_ITEM || action.kind == ACTION_DROP_STACK;
    if (!(is_drop || action.kind == ACTION_SWAP_HANDS) ||
        !tool_takes(who, shop, is_drop ? GESTURE_DROP : GESTURE_SWAP, NULL))
        return false;
    /* The client has let go of it already. */
    send_inventory_slot(who->out, SLOT_HOTBAR + who->held_slot, who->inventory[SLOT_HOTBAR + who->held_slot]);
    return true;
}

static void on_player_action(player *who, reader *in, void *shop)
{
    player_action action;
    if (!read_player_action(in, who->out->version, &action) || tool_takes_action(who, shop, action))
        return;
    if (action.kind == ACTION_START_DIGGING)
        submit_click(who, shop,
                     (build_task){.run = run_break, .finish = finish_click, .sequence = action.sequence},
                     (click){.at = action.at, .side = action.side}, HAND_MAIN);
    else if (action.kind == ACTION_FINISH_DIGGING)
        build_decline(who, action.sequence);
    else
        inventory_act(who, action.kind);
}

static void on_use_item_on(player *who, reader *in, void *shop)
{
    block_use use;
    if (!read_use_item_on(in, &use))
        return;
    if (tool_takes(who, shop, use.used == HAND_OFF ? GESTURE_OFF_HAND : GESTURE_USE, &use.at))
        build_decline(who, use.sequence);
    else
        submit_click(who, shop,
                     (build_task){.run = run_use, .finish = finish_click, .sequence = use.sequence},
                     (click){.at = use.at, .side = use.side, .x = use.x, .y = use.y, .z = use.z}, use.used);
}

static void on_use_item(player *who, reader *in, void *shop)
{
    hand used;
    int32_t sequence;
    if (!read_use_item(in, &used, &sequence, &who->at))
        return;
    if (tool_takes(who, shop, used == HAND_OFF ? GESTURE_OFF_HAND : GESTURE_USE, NULL))
        build_decline(who, sequence);
    else
        submit_click(who, shop, (build_task){.run = run_use_on_fluid, .sequence = sequence},
                     (click){.at = pose_block(who->at)}, used);
}

static void on_pick(player *who, reader *in, void *shop)
{
    block_pos at;
    if (read_pick_item_from_block(in, &at))
        submit_click(who, shop, (build_task){.run = run_pick, .finish = finish_pick, .sequence = -1},
                     (click){.at = at}, HAND_MAIN);
}

typedef struct {
    build_task base;
    sign_update update;
} sign_task;

static bool run_sign(build_task *base, error *err)
{
    const sign_update *update = &((sign_task *)base)->update;
    sign_text text;
    block_edit edit = {update->at, update->at, BLOCK_AIR, &text, .adjusts = true};
    if (!build_check_area(base, update->at, update->at, err) ||
        !world_block(build_world(base), update->at, &edit.state, &text, err))
        return false;
    if (!block_is_sign(edit.state))
        return error_set(err, "the sign is no longer there");
    char(*lines)[SIGN_LINE_SIZE] = update->front ? text.front : text.back;
    bool same = true;
    for (int i = 0; i < SIGN_LINES; i++) {
        same &= strcmp(lines[i], update->lines[i]) == 0;
        g_strlcpy(lines[i], update->lines[i], SIGN_LINE_SIZE);
    }
    return same || world_edit(build_world(base), &base->author, EDIT_BUILD, &edit, 1, err);
}

static void on_sign_update(player *who, reader *in, void *shop)
{
    sign_task work = {.base = {.run = run_sign, .sequence = -1}};
    if (!read_sign_update(in, who->out->version, &work.update) || !who->building->writes_sign ||
        !same_position(work.update.at, who->building->sign))
        return;
    who->building->writes_sign = false;
    caller from = {who->srv, who->id};
    error err;
    if (!builder_check(who, &err) || !build_submit(shop, from, g_memdup2(&work, sizeof work), &err))
        reply_error(from, err.message);
}

void listen_for_clicks(server *srv, workshop *shop)
{
    server_on_packet(srv, PLAY_IN_PLAYER_ACTION, on_player_action, shop);
    server_on_packet(srv, PLAY_IN_USE_ITEM_ON, on_use_item_on, shop);
    server_on_packet(srv, PLAY_IN_USE_ITEM, on_use_item, shop);
    server_on_packet(srv, PLAY_IN_PICK_ITEM_FROM_BLOCK, on_pick, shop);
    server_on_packet(srv, PLAY_IN_SIGN_UPDATE, on_sign_update, shop);
}

/* /fill and /undo for builders; /inspect, /rollback, /regen and /protect for those who look after the world.
 */
#include <inttypes.h>

#include "config/values.h"
#include "server/building/builder.h"
#include "server/players/movement.h"

enum {
    BUILDER_FILL_BLOCKS = 32768,
    INSPECT_REACH = 64,
    INSPECT_RECORDS = 8,
    MAX_RADIUS_M = 100000,
};

/* What `run` leaves in `answer` is told to the caller, line by line. */
typedef struct {
    build_task base;
    block_pos min, max;
    block_state state;
    bool aimed; /* the block is the one that `gaze` meets */
    pose gaze;
    char name[PROTECTION_NAME_SIZE];
    int64_t since;
    bool changes_blocks; /* between `min` and `max`, at any height */
    char answer[4096];
} command_task;

#define ANSWER(work, ...)                                                                              \
    g_snprintf((work)->answer + strlen((work)->answer), sizeof(work)->answer - strlen((work)->answer), \
               __VA_ARGS__)

static column_box area_of(const command_task *work)
{
    return (column_box){column_of_block(work->min), column_of_block(work->max)};
}

static void set_area(command_task *work, column_box area)
{
    work->min = (block_pos){area.min.x, 0, area.min.z};
    work->max = (block_pos){area.max.x, 0, area.max.z};
}

static void finish_command(build_task *base, player *who G_GNUC_UNUSED)
{
    command_task *work = (command_task *)base;
    if (base->ok && work->changes_blocks)
        movement_unbury_all(base->from.srv, area_of(work));
    char *rest = work->answer;
    for (const char *line; base->ok && (line = strsep(&rest, "\n"));)
        reply(base->from, "%s", line);
}

static bool submit(const command_call *call, command_task *work, bool (*run)(build_task *, error *),
                   error *err)
{
    work->base = (build_task){.run = run, .finish = finish_command, .sequence = -1};
    return build_submit(call->context, call->from, g_memdup2(work, sizeof *work), err);
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

/* The caller frees these two. */
static char *area_text(column_box area)
{
    return g_strdup_printf("x %d to %d, z %d to %d", area.min.x, area.max.x, area.min.z, area.max.z);
}

static char *time_text(const edit_record *record)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(record->time);
    return g_date_time_format(time, "%F %R UTC");
}

static void set_corners(command_task *work, block_pos a, block_pos b)
{
    work->min = (block_pos){MIN(a.x, b.x), MIN(a.y, b.y), MIN(a.z, b.z)};
    work->max = (block_pos){MAX(a.x, b.x), MAX(a.y, b.y), MAX(a.z, b.z)};
}

/* From two corners, or from a radius around the caller; cut to the border. */
static bool read_area(const command_call *call, const argument_value *given, command_task *work, error *err)
{
    const generator *gen = server_generator(call->from.srv);
    double radius;
    if (given[1].text) {
        set_corners(work, given[0].at, given[1].at);
    } else if (value_metres(given[0].text, 0, MAX_RADIUS_M, &radius, err)) {
        block_pos feet = pose_block(call->who->at);
        int32_t blocks = (int32_t)geo_blocks(generator_geo(gen), radius);
        set_corners(work, (block_pos){feet.x - blocks, 0, feet.z - blocks},
                    (block_pos){feet.x + blocks, 0, feet.z + blocks});
    } else {
        return false;
    }
    column_box area = box_intersection(area_of(work), generator_border(gen));
    set_area(work, area);
    return !box_is_empty(area) || error_set(err, "that is beyond the border of the world");
}

static bool read_name(const char *text, command_task *work, error *err)
{
    return g_strlcpy(work->name, text, sizeof work->name) < sizeof work->name ||
           error_set(err, "a name has at most %zu bytes", sizeof work->name - 1);
}

static double volume_of(const command_task *work)
{
    return (work->max.x + 1.0 - work->min.x) * (work->max.y + 1.0 - work->min.y) *
           (work->max.z + 1.0 - work->min.z);
}

static bool run_fill(build_task *base, error *err)
{
    command_task *work = (command_task *)base;
    int64_t volume = (int64_t)volume_of(work);
    ANSWER(work, "Filled %" PRId64 " block%s with %s; /undo takes it back", volume, plural(volume),
           block_name(work->state));
    return build_check_area(base, work->min, work->max, err) &&
           world_edit(build_world(base), &base->author, EDIT_FILL,
                      &(block_edit){work->min, work->max, .state = work->state}, 1, err);
}

static bool fill(const command_call *call, error *err)
{
    command_task work = {.state = call->arguments[2].block, .changes_blocks = true};
    set_corners(&work, call->arguments[0].at, call->arguments[1].at);
    if (!strstr(call->arguments[2].text, "persistent"))
        work.state = block_with(work.state, "persistent", "true");
    if (call->who && !builder_check(call->who, err))
        return false;
    bool trusted = call->rank >= RANK_GAMEMASTER;
    int limit = trusted ? EDIT_MAX_BLOCKS : BUILDER_FILL_BLOCKS;
    if (volume_of(&work) > limit)
        return error_set(err, "that is %.0f blocks, and you may fill %d at a time", volume_of(&work), limit);
    if (!trusted && !(player_has_chunk(call->who, chunk_of_column(area_of(&work).min)) &&
                      player_has_chunk(call->who, chunk_of_column(area_of(&work).max))))
        return error_set(err, "you may only fill what is within your view; go nearer");
    return submit(call, &work, run_fill, err);
}

static bool run_undo(build_task *base, error *err)
{
    command_task *work = (command_task *)base;
    edit_record last;
    column_box area;
    if (!world_next_undo(build_world(base), &base->author, &last, &area, err))
        return false;
    if (box_is_empty(area))
        return error_set(err, "you have no /fill or /regen to take back");
    set_area(work, area);
    g_autofree char *when = time_text(&last), *where = area_text(area);
    bool filled = last.kind == EDIT_FILL;
    ANSWER(work, "Took back your %s%s of %s, at %s", filled ? "/fill with " : "/regen",
           filled ? block_name(last.state) : "", when, where);
    int chunks = 0;
    return build_check_protection(base, area, err) &&
           world_undo(build_world(base), &base->author, &chunks, err);
}

static bool undo(const command_call *call, error *err)
{
    return (!call->who || builder_check(call->who, err)) &&
           submit(call, &(command_task){.changes_blocks = true}, run_undo, err);
}

static const char *deed_of(const edit_record *record)
{
    if (record->kind != EDIT_BUILD)
        return record->kind == EDIT_REGEN ? "regenerated it" : "filled it with ";
    if (block_is(record->state, BLOCK_IS_AIR))
        return "broke it";
    return record->adjusts ? "used or changed the " : "placed ";
}

static void describe_edit(command_task *work, const edit_record *record)
{
    g_autofree char *when = time_text(record);
    const char *deed = deed_of(record);
    ANSWER(work, "\n%s: %s %s%s%s", when, record->who.name, deed,
           g_str_has_suffix(deed, " ") ? block_name(record->state) : "",
           record->undone ? " (taken back)" : "");
}

static bool run_inspect(build_task *base, error *err)
{
    command_task *work = (command_task *)base;
    if (work->aimed && !rules_trace(&base->blocks, work->gaze, INSPECT_REACH, false, &work->min))
        return error_set(err, "look at a block within %d blocks, or give its x y z", INSPECT_REACH);
    edit_record records[INSPECT_RECORDS];
    char text[BLOCK_TEXT_SIZE];
    block_pos at = work->min;
    int count = build_check_extent(base, at, at, err)
                    ? world_inspect(build_world(base), at, records, INSPECT_RECORDS, err)
                    : -1;
    if (count < 0)
        return false;
    ANSWER(work, "%s at %d %d %d%s", block_format(draft_get(&base->blocks, at), text), at.x, at.y, at.z,
           count == 0 ? ", which nobody has changed" : "");
    for (int i = 0; i < count; i++)
        describe_edit(work, &records[i]);
    return true;
}

static bool inspect(const command_call *call, error *err)
{
    command_task work = {.aimed = !call->arguments[0].text};
    if (work.aimed)
        work.gaze = call->who->at;
    else
        work.min = call->arguments[0].at;
    return submit(call, &work, run_inspect, err);
}

static bool run_rollback(build_task *base, error *err)
{
    command_task *work = (command_task *)base;
    int chunks = 0;
    if (!world_rollback(build_world(base), work->name, work->since, &chunks, err))
        return false;
    ANSWER(work, "Took back the edits of %s in %d chunk%s", work->name, chunks, plural(chunks));
    return chunks > 0 ||
           error_set(err, "%s has no edits to take back%s", work->name, work->since ? " in that time" : "");
}

static bool rollback(const command_call *call, error *err)
{
    if (call->rank < RANK_OWNER && g_ascii_strcasecmp(call->arguments[0].text, CONSOLE_NAME) == 0)
        return error_set(err, "%s, the console, has a higher level than you", CONSOLE_NAME);
    command_task work = {.changes_blocks = true};
    set_area(&work, generator_border(server_generator(call->from.srv)));
    const char *span = call->arguments[1].text;
    if (g_ascii_strcasecmp(span, "all") != 0) {
        int64_t seconds;
        if (!value_duration(span, &seconds, err))
            return false;
        work.since = g_get_real_time() / G_USEC_PER_SEC - seconds;
    }
    return read_name(call->arguments[0].text, &work, err) && submit(call, &work, run_rollback, err);
}

static bool run_regen(build_task *base, error *err)
{
    command_task *work = (command_task *)base;
    int chunks = 0;
    if (!world_regen(build_world(base), &base->author, area_of(work), &chunks, err))
        return false;
    if (chunks == 0)
        ANSWER(work, "Nobody has built there: it is as generated");
    else
        ANSWER(work, "Regenerated the area, in %d chunk%s; /undo takes it back", chunks, plural(chunks));
    return true;
}

static bool regen(const command_call *call, error *err)
{
    command_task work = {.changes_blocks = true};
    return read_area(call, call->arguments, &work, err) && submit(call, &work, run_regen, err);
}

static bool run_protect(build_task *base, error *err)
{
    command_task *work = (command_task *)base;
    column_box area = area_of(work);
    ANSWER(work, "Protected %s: %d x %d blocks, at every height", work->name, box_width(area),
           box_depth(area));
    g_autoptr(GArray) all = world_protections(build_world(base));
    for (guint i = 0; i < all->len; i++) {
        const protection *old = &g_array_index(all, protection, i);
        if (g_ascii_strcasecmp(old->name, work->name) == 0) {
            g_autofree char *where = area_text(old->area);
            ANSWER(work, "; this replaces the area of that name at %s", where);
        }
    }
    return world_protect(build_world(base), work->name, area, err);
}

static bool protect(const command_call *call, error *err)
{
    command_task work = {0};
    return read_name(call->arguments[0].text, &work, err) &&
           read_area(call, call->arguments + 1, &work, err) && submit(call, &work, run_protect, err);
}

static bool run_unprotect(build_task *base, error *err)
{
    command_task *work = (command_task *)base;
    ANSWER(work, "%s is no longer protected", work->name);
    return world_unprotect(build_world(base), work->name, err);
}

static bool unprotect(const command_call *call, error *err)
{
    command_task work = {0};
    return read_name(call->arguments[0].text, &work, err) && submit(call, &work, run_unprotect, err);
}

static bool list_protections(const command_call *call, error *err G_GNUC_UNUSED)
{
    g_autoptr(GArray) all = world_protections(server_world(call->from.srv));
    if (all->len == 0)
        reply(call->from, "No area is protected");
    for (guint i = 0; i < all->len; i++) {
        const protection *one = &g_array_index(all, protection, i);
        g_autofree char *where = area_text(one->area);
        reply(call->from, "%s: %s", one->name, where);
    }
    return true;
}

static void suggest_protections(const command_call *call, GPtrArray *words)
{
    g_autoptr(GArray) all = world_protections(server_world(call->from.srv));
    for (guint i = 0; i < all->len; i++)
        g_ptr_array_add(words, (char *)g_intern_string(g_array_index(all, protection, i).name));
}

/* clang-format off */
#define CORNERS {"from", .type = ARGUMENT_BLOCK_POS}, {"to", .type = ARGUMENT_BLOCK_POS}
#define RADIUS {"radius", .type = ARGUMENT_WORD}
#define AREA_NAME {"name", ARGUMENT_WORD, .suggest = suggest_protections}

static const char *const spans[] = {"10m", "1h", "1d", "all", NULL};

const command building_commands[] = {
    {"fill", RANK_PLAYER, "fill a box with a block", fill, .arguments = {CORNERS, {"block", .type = ARGUMENT_BLOCK}}},
    {"undo", RANK_PLAYER, "take back your last /fill or /regen", .run = undo},
    {"inspect", RANK_MODERATOR, "show who changed the block that you look at", inspect, .needs_player = true},
    {"inspect", RANK_MODERATOR, "show who changed a block", inspect, .arguments = {{"at", .type = ARGUMENT_BLOCK_POS}}},
    {"rollback", RANK_ADMIN, "take back what a player built and broke, such as in the last 2h", rollback,
     .arguments = {{"player", .type = ARGUMENT_NAME}, {"time", ARGUMENT_WORD, .choices = spans}}},
    {"regen", RANK_GAMEMASTER, "put the square around you back as generated", regen, {RADIUS}, .needs_player = true},
    {"regen", RANK_GAMEMASTER, "put an area back as generated", regen, .arguments = {CORNERS}},
    {"protect list", RANK_PLAYER, "list the protected areas", .run = list_protections},
    {"protect add", RANK_GAMEMASTER, "let only operators build in the square around you", protect,
     {AREA_NAME, RADIUS}, .needs_player = true},
    {"protect add", RANK_GAMEMASTER, "let only operators build in an area", protect, .arguments = {AREA_NAME, CORNERS}},
    {"protect remove", RANK_GAMEMASTER, "lift a protection", unprotect, .arguments = {AREA_NAME}},
    {0},
};
/* clang-format on */

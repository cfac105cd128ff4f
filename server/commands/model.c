/* /model: tuning the imported model that an operator looks at. */
#include "config/values.h"
#include "core/units.h"
#include "server/commands/groups.h"
#include "server/players/gaze.h"
#include "server/world/tuning.h"

#define SIGHT_STEP 0.125

enum { SIGHT = 256, ONLY_TELL = -1, TAG_TURN = TUNE_DROP + 1, TAG_RAISE, TAG_LOWER };

typedef struct {
    task base;
    caller from;
    pose eye;
    int64_t id; /* 0: the one in sight */
    bool only_tells;
    tuning_order order;
    char *answer;
    error err;
} errand;

/* Sets `is_hit`, and the column of the first block that is neither air nor water. */
static bool trace(world *place, pose from, bool *is_hit, column_pos *out, error *err)
{
    g_autoptr(chunk) blocks = NULL;
    *is_hit = false;
    for (int step = 0; !*is_hit && step * SIGHT_STEP <= SIGHT; step++) {
        block_pos at = gaze_block(from, step * SIGHT_STEP);
        *out = column_of_block(at);
        if (!box_contains(generator_border(world_generator(place)), *out))
            break;
        if (!blocks || !box_contains(box_of_chunk(blocks->pos), *out)) {
            g_clear_pointer(&blocks, chunk_free);
            if (!(blocks = world_chunk_unlit(place, chunk_of_column(*out), err)))
                return false;
        }
        if (at.y < blocks->height.min_y || at.y > world_max_y(blocks->height))
            continue;
        block_state block = chunk_get(blocks, at.x & 15, at.y, at.z & 15);
        *is_hit = !block_is(block, BLOCK_IS_AIR) && block != BLOCK_WATER;
    }
    return true;
}

/* What is hidden cannot be looked at. */
static bool find_nearest_hidden(store *db, errand *work)
{
    column_pos feet = column_of_block(pose_block(work->eye));
    column_box near = box_grown((column_box){feet, feet}, SIGHT);
    g_autoptr(GArray) ids =
        store_models_find(db, &(model_filter){.area = &near, .only_tuned = true}, &work->err);
    double least = INFINITY;
    for (guint i = 0; ids && i < ids->len; i++) {
        g_auto(model_listing) model = {0};
        if (!store_model_listing(db, g_array_index(ids, int64_t, i), &model, &work->err))
            return false;
        map_point middle = box_middle(model.box);
        double distance = hypot(middle.x - work->eye.x, middle.z - work->eye.z);
        if (model.tuned.state == MODEL_HIDDEN && distance < least) {
            least = distance;
            work->id = model.id;
        }
    }
    return ids && (work->id || error_set(&work->err, "no model is hidden within %d blocks", SIGHT));
}

static bool find_model(world *place, errand *work)
{
    if (work->order.verb == TUNE_SHOW)
        return find_nearest_hidden(world_store(place), work);
    bool is_hit;
    column_pos at;
    return trace(place, work->eye, &is_hit, &at, &work->err) &&
           (!is_hit || store_model_at(world_store(place), at, &work->id, &work->err)) &&
           (work->id ||
            error_set(&work->err, "you are not looking at an imported model within %d blocks", SIGHT));
}

static void carry_out(task *self)
{
    errand *work = (errand *)self;
    world *place = server_world(self->srv);
    if (!work->id && !find_model(place, work))
        return;
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_array_append_val(ids, work->id);
    g_auto(model_listing) model = {0};
    if ((!work->only_tells && !tuning_apply(place, ids, &work->order, &work->err)) ||
        !store_model_listing(world_store(place), work->id, &model, &work->err))
        return;
    g_autofree char *words = tuning_in_words(model.tuned);
    g_autofree char *file = g_filename_display_basename(model.file);
    g_autofree char *undo =
        model.tuned.state == MODEL_SHOWN
            ? g_strdup("")
            : g_strdup_printf("; /model show %" G_GINT64_FORMAT " brings it back", model.id);
    work->answer = g_strdup_printf("Model %" G_GINT64_FORMAT ", %.100s (%s): %s%s", model.id, model.name,
                                   file, *words ? words : "as imported", undo);
}

static void answer(task *self)
{
    g_autofree errand *work = (errand *)self;
    g_autofree char *valid = work->answer ? g_utf8_make_valid(work->answer, -1) : NULL;
    if (valid)
        reply(work->from, "%s", valid);
    else
        reply_error(work->from, work->err.message);
    g_free(work->answer);
}

static const char *const directions[] = {"north", "east", "south", "west", "forward",
                                         "right", "back", "left",  NULL};

static bool read_move(const command_call *call, tuning *by, error *err)
{
    int direction;
    double metres;
    if (!value_choice(call->arguments[0].text, directions, &direction, err) ||
        !value_metres(call->arguments[1].text, -100000, 100000, &metres, err))
        return false;
    if (direction >= 4 && !call->who)
        return error_set(err, "the console faces nowhere; give north, east, south or west");
    /* The quarter of the map that the player faces, so that a model moves along the grid of blocks. */
    double facing = direction < 4 ? 0
                                  : round(call->who->at.yaw / 90.0) * 90 + 180 +
                                        world_config(server_world(call->from.srv))->world.rotate;
    double bearing = radians_of(facing + 90 * direction);
    by->east_m = metres * sin(bearing);
    by->north_m = metres * cos(bearing);
    return true;
}

static bool read_order(const command_call *call, errand *work, error *err)
{
    int tag = call->row->tag;
    tuning *by = &work->order.by;
    const char *amount = call->arguments[0].text;
    work->only_tells = tag == ONLY_TELL;
    work->order.verb = tag > TUNE_SHIFT && tag < TAG_TURN ? (tuning_verb)tag : TUNE_SHIFT;
    bool ok = tag == TUNE_SHIFT  ? read_move(call, by, err)
              : tag == TAG_TURN  ? value_number(amount, -360, 360, &by->turn, err)
              : tag >= TAG_RAISE ? value_metres(amount, -10000, 10000, &by->up_m, err)
                                 : true;
    by->up_m *= tag == TAG_LOWER ? -1 : 1;
    const char *number = call->arguments[tag == TUNE_SHIFT ? 2 : tag >= TAG_TURN].text;
    int id = 0;
    ok = ok && (number ? value_int(number, 1, INT_MAX, &id, err)
                       : call->who || error_set(err, "the console looks at nothing; add the model's number"));
    work->id = id;
    return ok;
}

static bool run(const command_call *call, error *err)
{
    errand work = {{.work = carry_out, .done = answer},
                   .from = call->from,
                   .eye = call->who ? call->who->at : (pose){0}};
    if (!read_order(call, &work, err))
        return false;
    server_submit(call->from.srv, g_memdup2(&work, sizeof work), PRIORITY_INTERACTIVE);
    return true;
}

/* clang-format off */
#define NUMBER {"number", ARGUMENT_WORD, .optional = true}
#define METRES {"metres", .type = ARGUMENT_WORD}

static const command rows[] = {
    {"model", RANK_GAMEMASTER, "name the imported model that you look at", run, {NUMBER}, .tag = ONLY_TELL},
    {"model move", RANK_GAMEMASTER, "move it", run,
     {{"direction", ARGUMENT_WORD, .choices = directions}, METRES, NUMBER}, .tag = TUNE_SHIFT},
    {"model turn", RANK_GAMEMASTER, "turn it clockwise about its middle", run,
     {{"degrees", .type = ARGUMENT_WORD}, NUMBER}, .tag = TAG_TURN},
    {"model raise", RANK_GAMEMASTER, "raise it", run, {METRES, NUMBER}, .tag = TAG_RAISE},
    {"model lower", RANK_GAMEMASTER, "lower it", run, {METRES, NUMBER}, .tag = TAG_LOWER},
    {"model hide", RANK_GAMEMASTER, "hide it", run, {NUMBER}, .tag = TUNE_HIDE},
    {"model show", RANK_GAMEMASTER, "show the nearest hidden model", run, {NUMBER}, .tag = TUNE_SHOW},
    {"model remove", RANK_GAMEMASTER, "take it out of the world and its lists", run, {NUMBER}, .tag = TUNE_REMOVE},
    {"model reset", RANK_GAMEMASTER, "put it back as it was imported", run, {NUMBER}, .tag = TUNE_RESET},
    {0},
};
/* clang-format on */

void add_model_commands(commands *all)
{
    commands_add(all, rows, NULL);
}

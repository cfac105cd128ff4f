#include "gen/buildings/measured.h"

#include "gen/buildings/parts.h"
#include "gen/buildings/roofscape.h"

/* Blocks. */
#define FLAT_WITHIN 0.6F
#define THINNEST_ROOM 1.5F
#define HEADROOM 2.5F

float measured_peak(const measured_shape *shape)
{
    float peak = -INFINITY;
    for (size_t i = 0; i < box_columns(shape->box); i++)
        peak = fmaxf(peak, shape->tops[i]);
    return peak;
}

footprint measured_outline(const measured_shape *shape, GPtrArray *memory)
{
    uint8_t *columns = g_malloc(box_columns(shape->box));
    for (size_t i = 0; i < box_columns(shape->box); i++)
        columns[i] = !isnan(shape->tops[i]);
    return footprint_around(shape->box, columns, memory);
}

typedef struct {
    const building_context *context;
    const measured_shape *shape;
    const roofscape *all;
    float datum;
    GPtrArray *memory;
} measuring;

/* Above the datum; NAN unless one could walk below it. */
static float underside_at(const measuring *work, column_pos at)
{
    const measured_shape *shape = work->shape;
    float level = shape->undersides && box_contains(shape->box, at)
                      ? shape->undersides[box_index(shape->box, at)]
                      : NAN;
    return !isnan(level) && level > survey_ground(work->context->around, at).level + HEADROOM
               ? level - work->datum
               : NAN;
}

/* Its edges follow the walls, which eaves jut out from. */
static void take_columns(prism *solid, const measuring *work, uint16_t number, column_box box)
{
    size_t count = box_columns(box), walled = 0;
    uint8_t *columns = g_malloc0(count), *rooms = g_malloc0(count);
    solid->form = (relief){ROOF_GABLED, box_grown(box, 2), .peak = 1};
    solid->form.shares = g_new(float, box_columns(solid->form.box));
    solid->undersides = g_new(float, count);
    for (size_t i = 0; i < box_columns(solid->form.box); i++)
        solid->form.shares[i] = NAN;
    size_t i = 0;
    for (column_pos at = box.min; at.z <= box.max.z; at.z++) {
        for (at.x = box.min.x; at.x <= box.max.x; at.x++, i++) {
            size_t cell = box_index(work->all->box, at);
            columns[i] = work->all->roofs[cell] == number;
            solid->undersides[i] = columns[i] ? underside_at(work, at) : NAN;
            rooms[i] = columns[i] && !(work->all->heights[cell] - solid->undersides[i] < THINNEST_ROOM);
            walled += rooms[i];
            if (columns[i])
                solid->form.shares[box_index(solid->form.box, at)] = work->all->heights[cell];
        }
    }
    if (walled == 0)
        memcpy(rooms, columns, count);
    solid->plan = footprint_around(box, rooms, work->memory);
    g_free(solid->plan.columns);
    solid->plan.columns = columns;
}

/* Sets the eaves and the top, and counts the shares and undersides from the eaves. */
static void find_eaves(prism *solid)
{
    float *shares = solid->form.shares, highest = 0;
    size_t count = 0, near = 0;
    g_autofree float *heights = g_new(float, box_columns(solid->form.box));
    for (size_t i = 0; i < box_columns(solid->form.box); i++) {
        heights[count] = shares[i];
        count += !isnan(shares[i]);
        highest = fmaxf(highest, shares[i]);
    }
    float usual = quantile(heights, count, 0.5);
    for (size_t i = 0; i < count; i++)
        near += fabsf(heights[i] - usual) <= FLAT_WITHIN;
    building_volume *volume = &solid->volume;
    volume->is_flat = 4 * near >= 3 * count;
    volume->eave_y = (int)(volume->is_flat ? roundf(usual) : floorf(quantile(heights, count, 0.15)));
    volume->top_y = volume->is_flat ? volume->eave_y : (int)ceilf(highest);
    for (size_t i = 0; i < box_columns(solid->form.box); i++) {
        bool is_deck = volume->is_flat && fabsf(shares[i] - usual) < 1.5F * FLAT_WITHIN;
        shares[i] = is_deck ? 0 : shares[i] - (float)volume->eave_y;
    }
    for (size_t i = 0; i < box_columns(solid->plan.box); i++)
        solid->undersides[i] -= (float)volume->eave_y;
}

/* Slopes go on for a column beyond the roof, so that its rim is tiled like the rest. */
static void extend_slopes(relief *form)
{
    const float steepest = 2;
    size_t count = box_columns(form->box), width = (size_t)box_width(form->box);
    g_autofree float *own = g_memdup2(form->shares, count * sizeof *own);
    const ptrdiff_t steps[] = {-1, 1, -(ptrdiff_t)width, (ptrdiff_t)width};
    for (size_t i = 0; i < count; i++) {
        bool is_border = i < width || i >= count - width || i % width == 0 || i % width == width - 1;
        float sum = 0, sides = 0;
        for (size_t side = 0; side < G_N_ELEMENTS(steps) && isnan(own[i]) && !is_border; side++) {
            const float *rim = own + i + steps[side];
            if (isnan(*rim))
                continue;
            float rise = *rim - rim[steps[side]];
            sum += *rim + (fabsf(rise) <= steepest ? rise : 0);
            sides++;
        }
        if (isnan(own[i]))
            form->shares[i] = sides > 0 ? sum / sides : 0;
    }
}

GArray *measured_prisms(const building_context *context, const character *whole, tag_list tags,
                        const footprint *outline, const measured_shape *shape, int datum, GPtrArray *memory)
{
    /* Ground that is higher than the survey's must not swallow the building. */
    float peak = measured_peak(shape), from = isinf(peak) ? 0 : fminf((float)datum, peak - 2);
    g_auto(roofscape) all = roofscape_of(outline, shape, from);
    g_autofree column_box *boxes = g_new(column_box, all.roof_count + 1);
    for (int i = 0; i <= all.roof_count; i++)
        boxes[i] = (column_box){{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    const uint16_t *roof = all.roofs;
    for (column_pos at = all.box.min; at.z <= all.box.max.z; at.z++) {
        for (at.x = all.box.min.x; at.x <= all.box.max.x; at.x++, roof++)
            boxes[*roof] = box_union(boxes[*roof], (column_box){at, at});
    }
    measuring work = {context, shape, &all, from, memory};
    GArray *solids = prism_list_new();
    for (int number = 1; number <= all.roof_count; number++) {
        GArray *own_tags = inherited_tags(tags, (tag_list){0});
        prism solid = {.volume = {.tags.count = own_tags->len, .is_measured = true}, .rise = 1};
        solid.volume.tags.items = (const tag *)(void *)g_array_free(own_tags, FALSE);
        take_columns(&solid, &work, (uint16_t)number, boxes[number]);
        find_eaves(&solid);
        extend_slopes(&solid.form);
        cover_measured_prism(&solid, context, whole, shape->roof_colour);
        prism_take_purpose(&solid, whole->purpose);
        g_array_append_val(solids, solid);
    }
    return solids;
}

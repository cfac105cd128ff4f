#include "gen/structures/treads.h"

#include "gen/streets/track.h"

treads treads_new(draft *tile)
{
    return (treads){tile, .columns = g_new0(int, TILE_COLUMNS)};
}

void treads_clear(treads *laid)
{
    g_free(laid->columns);
    g_free(laid->all);
    ribbon_clear(&laid->band);
}

/* A path is too narrow to lose a part of its width to a road's, which is often a guess. */
static float claim_of(const laid_way *way, const ribbon_column *column, tread_kind kind)
{
    const street_section *section = &way->way.section;
    float outside = fabsf(column->across) - section_widest_reach(section);
    if (kind != TREAD_WAY)
        return 100 * (float)kind + outside;
    return (column->beyond > 0 ? 8.0F : 0) + (is_on_foot(section) ? 0.0F : 2) +
           (paving_part(section, column->across) == PART_CARRIAGEWAY ? 0.0F : 4) +
           outside / section_widest_reach(section);
}

void treads_add(treads *laid, const laid_way *way, const ribbon_column *column, tread_kind kind)
{
    tread *old = (tread *)treads_near(laid, column->at, column->level);
    float claim = claim_of(way, column, kind);
    if (old && old->claim <= claim)
        return;
    paving paved = paving_at(&way->way.section, column);
    int *first = &laid->columns[draft_index(laid->tile, column->at)];
    tread added = {way,
                   column->at,
                   column->level,
                   column->along,
                   claim,
                   old ? old->next : *first,
                   (int16_t)paved.y,
                   paved.top,
                   paved.cap,
                   (uint8_t)kind,
                   paved.use == USE_PAVEMENT};
    if (section_has_rails(&way->way.section) && kind == TREAD_WAY)
        added.cap = BLOCK_AIR;
    if (old) {
        *old = added;
        return;
    }
    if (laid->count == laid->room)
        laid->all = g_renew(tread, laid->all, laid->room = 2 * laid->room + 1024);
    laid->all[laid->count++] = added;
    *first = (int)laid->count;
}

static void lay_rails(const treads *laid, const laid_way *way)
{
    g_autoptr(GArray) rails = track_rails(laid->tile->around, way->way.mapped, way->line, laid->tile->area);
    for (guint i = 0; i < rails->len; i++) {
        const rail_piece *piece = &g_array_index(rails, rail_piece, i);
        column_pos at = column_of_block(piece->at);
        const tread *under = treads_near(laid, at, (float)piece->at.y - 1);
        draw_column(laid, at, MIN(under ? under->y : piece->at.y, piece->at.y - 1), piece->at.y - 1,
                    way->way.section.surface);
        draw_column(laid, at, piece->at.y + 1, piece->at.y + 1, BLOCK_AIR);
        draw_column(laid, at, piece->at.y, piece->at.y, piece->rail);
    }
}

void treads_pave(const treads *laid, const GArray *ways)
{
    for (guint i = 0; i < laid->count; i++) {
        const tread *next = &laid->all[i];
        if (next->kind != TREAD_WAY)
            continue;
        draw_column(laid, next->at, next->y, next->y, next->top);
        if (next->cap != BLOCK_AIR)
            draw_column(laid, next->at, next->y + 1, next->y + 1, next->cap);
        if (next->is_footway)
            g_array_append_vals(laid->tile->footways, &(block_pos){next->at.x, next->y, next->at.z}, 1);
    }
    for (guint i = 0; i < ways->len; i++) {
        if (section_has_rails(&g_array_index(ways, laid_way, i).way.section))
            lay_rails(laid, &g_array_index(ways, laid_way, i));
    }
}

static void cover_line(treads *laid, const feature *line, uint16_t layers, uint16_t *covered)
{
    const draft *tile = laid->tile;
    g_autoptr(course) centre = course_new(line->parts);
    ribbon_sweep(&laid->band, centre, section_of(tile->inputs, line, false).width / 2, tile->area);
    for (size_t i = 0; i < laid->band.count; i++)
        covered[draft_index(tile, laid->band.columns[i].at)] |= layers;
}

uint16_t *layers_covering(treads *laid, feature_list mapped, uint16_t (*layers_of)(const feature *))
{
    const draft *tile = laid->tile;
    uint16_t *covered = NULL;
    for (const feature *next = mapped.items; next < mapped.items + mapped.count; next++) {
        uint16_t layers = boxes_overlap(next->box, tile->area) ? layers_of(next) : 0;
        if (layers == 0 || next->shape == SHAPE_POINT)
            continue;
        covered = covered ? covered : g_new0(uint16_t, TILE_COLUMNS);
        if (next->shape == SHAPE_LINE) {
            cover_line(laid, next, layers, covered);
            continue;
        }
        g_autoptr(GArray) rows = outline_spans(next->parts, next->part_count, tile->ground->cells);
        for (guint i = 0; i < rows->len; i++) {
            span row = g_array_index(rows, span, i);
            for (int x = row.from_x; x <= row.to_x; x++)
                covered[row.z * TILE_SIDE + x] |= layers;
        }
    }
    return covered;
}

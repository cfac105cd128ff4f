#include "core/light_survey.h"

#include <pthread.h>

#include "core/buffer.h"
#include "core/scratch.h"

/* What a block does to light. The bits below these are its sealed faces. */
enum {
    SEALS = (1 << FACE_COUNT) - 1,
    ADMITS = 1 << FACE_COUNT,
    DIMS = ADMITS << 1,
    SHINES = DIMS << 1,
};

const section_mask uniform_masks[FIRST_OWN_MASK] = {
    [FULL_MASK] = {{[0 ... CHUNK_COLUMNS - 1] = WHOLE_COLUMN}}};

static uint16_t effects_of[BLOCK_STATE_COUNT];

static void find_effects(void)
{
    for (int state = 0; state < BLOCK_STATE_COUNT; state++) {
        block_traits traits = block_traits_of[state];
        effects_of[state] = traits.sealed_faces | (traits.opacity < FULL_LIGHT ? ADMITS : 0) |
                            (traits.opacity ? DIMS : 0) | (traits.emission ? SHINES : 0);
    }
}

/* The walk down a chunk. */
typedef struct {
    buffer sections, masks, lamps;
    uint16_t lamp_levels;
    section_mask daylight; /* whole columns, in which it still falls */
    int daylight_number;   /* EMPTY_MASK or FULL_MASK, if it is one of them */
    /* Of the section at hand. */
    section_mask passable, dimming, sealed[FACE_COUNT];
    bool has_seals; /* if not, their masks hold anything */
} descent;

static void descent_free(void *value)
{
    descent *down = value;
    buffer_free(&down->sections);
    buffer_free(&down->masks);
    buffer_free(&down->lamps);
    g_free(down);
}

ALWAYS_INLINE int uniform_number(const section_mask *mask)
{
    return !mask_any(mask) ? EMPTY_MASK : mask_all(mask) == WHOLE_COLUMN ? FULL_MASK : FIRST_OWN_MASK;
}

ALWAYS_INLINE uint16_t keep_mask(descent *down, const section_mask *mask)
{
    int number = uniform_number(mask);
    if (number == FIRST_OWN_MASK) {
        number += (int)(down->masks.size / sizeof *mask);
        buffer_put(&down->masks, mask, sizeof *mask);
    }
    return (uint16_t)number;
}

static void add_lamps(descent *down, const block_state *row, int floor, int z, unsigned heights)
{
    for (int x = 0; x < CHUNK_SIZE; x++) {
        uint8_t level = block_traits_of[row[x]].emission;
        for (unsigned left = level ? heights : 0; left; left &= left - 1) {
            lamp source = {(int16_t)(floor + __builtin_ctz(left)), (uint8_t)x, (uint8_t)z, level};
            buffer_put(&down->lamps, &source, sizeof source);
            down->lamp_levels |= 1 << level;
        }
    }
}

ALWAYS_INLINE void mark(section_mask *mask, int z, const row_vector *effects, uint16_t effect,
                        uint16_t heights)
{
    ROW(mask->columns, z * CHUNK_SIZE) |= (row_vector)((*effects & effect) == effect) & heights;
}

/* `row` is what the section has at each of `heights`. */
ALWAYS_INLINE void read_row(descent *down, const block_state *row, int floor, int z, uint16_t heights)
{
    row_vector effects;
    look_up_row(effects_of, row, &effects);
    mark(&down->passable, z, &effects, ADMITS, heights);
    mark(&down->dimming, z, &effects, DIMS, heights);
    row_vector seals = effects & SEALS, shining = effects & SHINES;
    if (row_has_any(&seals)) {
        if (!down->has_seals)
            memset(down->sealed, 0, sizeof down->sealed);
        down->has_seals = true;
        for (int side = 0; side < FACE_COUNT; side++)
            mark(&down->sealed[side], z, &effects, (uint16_t)(1 << side), heights);
    }
    if (row_has_any(&shining))
        add_lamps(down, row, floor, z, heights);
}

ALWAYS_INLINE void read_section(descent *down, const section *part, int floor)
{
    down->passable = down->dimming = (section_mask){0};
    down->has_seals = false;
    row_vector same = (row_vector){0} + part->fill;
    for (int z = 0; z < CHUNK_SIZE; z++) {
        const block_state *rows = part->blocks ? part->blocks + section_index(0, 0, z) : (block_state *)&same;
        unsigned starts = 1 | 1 << CHUNK_SIZE; /* of runs of the same row, and their end */
        for (size_t y = 1; part->blocks && y < CHUNK_SIZE; y++)
            starts |= (unsigned)row_is_unlike_below(rows + y * CHUNK_COLUMNS) << y;
        for (int y = 0, end; y < CHUNK_SIZE; y = end) {
            starts &= starts - 1;
            end = __builtin_ctz(starts);
            read_row(down, rows + section_index(0, y, 0), floor, z, (uint16_t)((1 << end) - (1 << y)));
        }
    }
}

ALWAYS_INLINE const uint16_t *seals_of(const descent *down, face side)
{
    return (down->has_seals ? &down->sealed[side] : &uniform_masks[EMPTY_MASK])->columns;
}

/* Returns the heights at which there is shade. */
ALWAYS_INLINE uint16_t let_daylight_fall(descent *down, section_mask *restrict daylit)
{
    const uint16_t *tops = seals_of(down, FACE_UP), *bottoms = seals_of(down, FACE_DOWN);
    section_mask shaded;
    for (int at = 0; at < CHUNK_COLUMNS; at += CHUNK_SIZE) {
        row_vector stopped = ROW(down->dimming.columns, at) | ROW(tops, at) | ROW(bottoms, at) >> 1;
        for (int step = 1; step < CHUNK_SIZE; step *= 2)
            stopped |= stopped >> step;
        row_vector lit = ROW(down->daylight.columns, at) & ~stopped;
        ROW(daylit->columns, at) = lit;
        ROW(down->daylight.columns, at) = -(lit & ~ROW(bottoms, at) & 1);
        ROW(shaded.columns, at) = ROW(down->passable.columns, at) & ~lit;
    }
    down->daylight_number = uniform_number(&down->daylight);
    return mask_any(&shaded);
}

WIDE_LOOPS static section_survey survey_mixed(descent *down, const section *part, int floor)
{
    read_section(down, part, floor);
    section_mask daylit;
    section_survey found = {.passable_heights = mask_any(&down->passable),
                            .shaded_heights = let_daylight_fall(down, &daylit)};
    found.masks[MASK_PASSABLE] = keep_mask(down, &down->passable);
    found.masks[MASK_DAYLIT] = found.shaded_heights ? keep_mask(down, &daylit) : found.masks[MASK_PASSABLE];
    for (int side = 0; down->has_seals && side < FACE_COUNT; side++)
        found.masks[MASK_SEALED + side] = keep_mask(down, &down->sealed[side]);
    return found;
}

static const section_survey open_sky = {{FULL_MASK, FULL_MASK}, WHOLE_COLUMN, 0};

static section_survey survey_section(descent *down, const section *part, int floor)
{
    static const section_survey rock = {0}, shade = {{FULL_MASK}, WHOLE_COLUMN, WHOLE_COLUMN};
    unsigned effects = effects_of[part->fill];
    if (part->blocks || effects & (SHINES | SEALS))
        return survey_mixed(down, part, floor);
    if (effects & DIMS && down->daylight_number != EMPTY_MASK) {
        down->daylight = uniform_masks[EMPTY_MASK];
        down->daylight_number = EMPTY_MASK;
    }
    if (down->daylight_number == EMPTY_MASK)
        return effects & ADMITS ? shade : rock;
    return down->daylight_number == FULL_MASK ? open_sky : survey_mixed(down, part, floor);
}

static const void *append(uint8_t **end, const buffer *bytes)
{
    uint8_t *start = *end;
    if (bytes->size > 0)
        *end = mempcpy(start, bytes->data, bytes->size);
    return start;
}

light_survey *light_survey_new(const chunk *blocks)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static GPrivate per_thread = G_PRIVATE_INIT(descent_free);
    pthread_once(&once, find_effects);
    descent *down = thread_scratch(&per_thread, sizeof *down);
    down->sections.size = down->masks.size = down->lamps.size = down->lamp_levels = 0;
    down->daylight = uniform_masks[FULL_MASK];
    down->daylight_number = FULL_MASK;

    int count = blocks->section_count, lowest_daylit = count, highest_shaded = -1;
    section_survey *sections = (void *)buffer_extend(&down->sections, (count + 1) * sizeof *sections);
    sections[count] = open_sky;
    for (int i = count - 1; i >= 0; i--) {
        sections[i] = survey_section(down, &blocks->sections[i], i * CHUNK_SIZE);
        lowest_daylit = sections[i].masks[MASK_DAYLIT] != EMPTY_MASK ? i : lowest_daylit;
        highest_shaded = MAX(highest_shaded, sections[i].shaded_heights ? i : -1);
    }

    size_t size = sizeof(light_survey) + down->sections.size + down->masks.size + down->lamps.size;
    light_survey *survey = g_malloc(size);
    *survey = (light_survey){.size = size,
                             .lamp_count = (int)(down->lamps.size / sizeof(lamp)),
                             .lamp_levels = down->lamp_levels,
                             .lowest_daylit = lowest_daylit,
                             .highest_shaded = highest_shaded,
                             .section_count = count};
    uint8_t *end = (uint8_t *)survey->sections;
    append(&end, &down->sections);
    survey->own_masks = append(&end, &down->masks);
    survey->lamps = append(&end, &down->lamps);
    return survey;
}

void light_survey_free(light_survey *survey)
{
    g_free(survey);
}

size_t light_survey_size(const light_survey *survey)
{
    return survey->size;
}

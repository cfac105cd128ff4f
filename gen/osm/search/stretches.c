#include "gen/osm/search/stretches.h"

#include "core/groups.h"
#include "core/hash.h"
#include "gen/field/outline.h"

/* One for each stretch. The totals are kept in the leader of each street. */
typedef struct {
    size_t count, best;
    map_point sum;
    int importance;
} street;

static void join_near(uint32_t *leaders, GHashTable *owners, uint32_t member, map_point point, double gap)
{
    column_pos square = column_of_point((map_point){point.x / gap, point.z / gap});
    for (int i = 0; i < 9; i++) {
        void *key = GSIZE_TO_POINTER(hash_xz(0, square.x + i % 3 - 1, square.z + i / 3 - 1)), *owner;
        if (g_hash_table_lookup_extended(owners, key, NULL, &owner))
            leaders[group_leader(leaders, member)] = group_leader(leaders, GPOINTER_TO_UINT(owner));
    }
    g_hash_table_insert(owners, GSIZE_TO_POINTER(hash_xz(0, square.x, square.z)), GUINT_TO_POINTER(member));
}

static double unfitness(const street_stretch *stretch, const street *whole, double gap)
{
    enum { LESSER_BY = 3, FAR = 1000 };
    map_point middle = {whole->sum.x / (double)whole->count, whole->sum.z / (double)whole->count};
    return point_distance(stretch->target.point, middle) +
           FAR * gap * (stretch->is_underground + 2 * (stretch->importance <= whole->importance - LESSER_BY));
}

GArray *stretches_choose(const street_stretch *stretches, size_t count, double gap)
{
    g_autofree street *streets = g_new(street, count);
    g_autofree uint32_t *leaders = g_new(uint32_t, count);
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < count; i++) {
        streets[i] = (street){.best = i};
        leaders[i] = i;
        join_near(leaders, owners, i, stretches[i].ends[0], gap);
        join_near(leaders, owners, i, stretches[i].ends[1], gap);
    }
    for (uint32_t i = 0; i < count; i++) {
        street *whole = &streets[group_leader(leaders, i)];
        map_point point = stretches[i].target.point;
        whole->count++;
        whole->sum = (map_point){whole->sum.x + point.x, whole->sum.z + point.z};
        whole->importance = MAX(whole->importance, stretches[i].importance);
    }
    for (uint32_t i = 0; i < count; i++) {
        street *whole = &streets[group_leader(leaders, i)];
        if (unfitness(&stretches[i], whole, gap) < unfitness(&stretches[whole->best], whole, gap))
            whole->best = i;
    }
    GArray *chosen = g_array_new(FALSE, FALSE, sizeof(street_choice));
    for (uint32_t i = 0; i < count; i++) {
        street_choice choice = {streets[i].best, streets[i].importance};
        if (leaders[i] == i)
            g_array_append_val(chosen, choice);
    }
    return chosen;
}

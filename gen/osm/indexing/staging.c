#include "gen/osm/indexing/staging.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/log.h"
#include "gen/osm/indexing/splice.h"

/* Leaves room for a type and a role beside a number. */
#define NUMBER_LIMIT (INT64_C(1) << 56)
#define DRAFT_STEP INT64_C(1000000000)

enum { LINK_KINDS = 16, RANK_OF_EXCERPT = 0, LEAST_PRIORITY = PRIORITY_OF_EXTRACTS };

/* A row is this, the links, and the tags. */
typedef struct {
    uint64_t rank;
    fixed_box limit;
    uint64_t link_count;
} row_head;

typedef struct {
    staging *stage;
    const osm_file *file;
    fixed_box limit;
    extent *seen;
    file_tally *tally;
    int64_t lowest_number;
    buffer row;
    staged rival;
} reading;

static int64_t row_key(osm_id id)
{
    return id.type * (4 * NUMBER_LIMIT) + id.number;
}

staged_member staged_member_at(const staged *relation, size_t index)
{
    int64_t link = relation->links[index], kind = link & (LINK_KINDS - 1);
    return (staged_member){{(osm_type)(kind / 4), (link - kind) / LINK_KINDS}, (member_role)(kind % 4)};
}

void staged_clear(staged *item)
{
    buffer_free(&item->row);
    buffer_free(&item->tag_table);
}

staging *staging_new(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "staging.sqlite", NULL);
    staging *stage = g_new0(staging, 1);
    stage->db = database_create(path);
    stage->nodes = locations_new(folder);
    stage->answers = g_array_new(FALSE, FALSE, sizeof(osm_file));
    stage->reported_at = g_get_monotonic_time();
    database_execute(stage->db, "CREATE TABLE elements (key INTEGER PRIMARY KEY, row BLOB)");
    /* Nothing is left behind, however the process ends. */
    remove(path);
    return stage;
}

void staging_free(staging *stage)
{
    database_close(stage->db);
    locations_free(stage->nodes);
    g_array_unref(stage->answers);
    g_free(stage);
}

static bool is_called_off(const staging *stage)
{
    return stage->is_called_off && *stage->is_called_off;
}

static uint64_t least_rank_in(const osm_file *file)
{
    return ((uint64_t)(file->priority - LEAST_PRIORITY) + 1) << 33;
}

int staged_priority(const staged *item)
{
    return (int)(item->rank >> 33) - 1 + LEAST_PRIORITY;
}

bool staging_is_gone(const staging *stage, uint64_t rank, fixed_place at)
{
    for (guint i = 0; i < stage->answers->len; i++) {
        const osm_file *answer = &g_array_index(stage->answers, osm_file, i);
        if (rank < least_rank_in(answer) &&
            !fixed_box_is_empty(fixed_box_intersection(answer->box, (fixed_box){at, at})))
            return true;
    }
    return false;
}

bool staging_check(staging *stage, error *err)
{
    if (is_called_off(stage))
        return error_set(err, "indexing was broken off");
    return locations_check(stage->nodes, err) && database_check(stage->db, err);
}

static bool is_time_to_report(staging *stage)
{
    enum { STEPS_BETWEEN_LOOKS = 4096, SECONDS = 15 };
    if (stage->steps++ % STEPS_BETWEEN_LOOKS != 0 ||
        g_get_monotonic_time() < stage->reported_at + SECONDS * G_TIME_SPAN_SECOND)
        return false;
    stage->reported_at = g_get_monotonic_time();
    return true;
}

static void unpack_row(sqlite3_stmt *query, osm_id id, staged *out)
{
    out->row.size = out->tag_table.size = 0;
    buffer_put(&out->row, sqlite3_column_blob(query, 0), (size_t)sqlite3_column_bytes(query, 0));
    const row_head *head = (const void *)out->row.data;
    g_assert(head);
    out->id = id;
    out->rank = head->rank;
    out->limit = head->limit;
    out->links = (const void *)(head + 1);
    out->link_count = head->link_count;
    const char *text = (const char *)(out->links + out->link_count);
    while (text < (const char *)out->row.data + out->row.size) {
        tag pair = {text, text + strlen(text) + 1};
        text = pair.value + strlen(pair.value) + 1;
        buffer_put(&out->tag_table, &pair, sizeof pair);
    }
    out->tags = (tag_list){(const void *)out->tag_table.data, out->tag_table.size / sizeof(tag)};
}

bool staging_find(staging *stage, osm_id id, staged *out)
{
    sqlite3_stmt *query = database_query(stage->db, "SELECT row FROM elements WHERE key = ?",
                                         SQL_VALUES(SQL_WHOLE(row_key(id))));
    bool is_found = database_row(stage->db, query);
    if (is_found)
        unpack_row(query, id, out);
    sqlite3_reset(query);
    return is_found;
}

void staging_walk(staging *stage, osm_type type, void (*visit)(void *context, const staged *item),
                  void *context)
{
    int64_t zero = row_key((osm_id){type, 0});
    g_auto(staged) item = {0};
    sqlite3_stmt *query =
        database_query(stage->db, "SELECT row, key FROM elements WHERE key > ? AND key < ? ORDER BY key",
                       SQL_VALUES(SQL_WHOLE(zero - 2 * NUMBER_LIMIT), SQL_WHOLE(zero + 2 * NUMBER_LIMIT)));
    for (uint64_t done = 0; !is_called_off(stage) && database_row(stage->db, query); done++) {
        if (is_time_to_report(stage))
            log_info("Indexing OpenStreetMap: %" PRIu64 " of %" PRIu64 " %ss placed", done, stage->rows[type],
                     type == OSM_LAYER ? "feature" : osm_type_name(type));
        unpack_row(query, (osm_id){type, sqlite3_column_int64(query, 1) - zero}, &item);
        visit(context, &item);
    }
}

/* 0 for what cannot be a number. */
static int64_t own_number(reading *in, int64_t number)
{
    if (number >= NUMBER_LIMIT || number <= -NUMBER_LIMIT - in->stage->draft_offset)
        return 0;
    number += number < 0 ? in->stage->draft_offset : 0;
    in->lowest_number = MIN(in->lowest_number, number);
    return number;
}

static uint64_t rank_of(const reading *in, const element *item)
{
    return item->is_excerpt ? RANK_OF_EXCERPT
                            : least_rank_in(in->file) | (uint64_t)item->version << 1 | item->is_edited;
}

static int64_t link_to_node(reading *in, way_node node)
{
    int64_t number = own_number(in, node.number);
    if (!place_is_known(node.at))
        return number;
    uint64_t rank = in->file->is_answer ? least_rank_in(in->file) : RANK_OF_EXCERPT;
    if (number)
        locations_add(in->stage->nodes, (location){number, rank, node.at});
    return number ? number : place_packed(node.at);
}

static int64_t link_to_member(reading *in, relation_member member)
{
    member_role role =
        strcmp(member.role, "inner") == 0 || strcmp(member.role, "enclave") == 0 ? ROLE_OF_INNER
        : !*member.role || strcmp(member.role, "outer") == 0 || strcmp(member.role, "exclave") == 0
            ? ROLE_OF_OUTER
            : ROLE_OF_OTHER;
    return own_number(in, member.number) * LINK_KINDS + member.type * 4 + role;
}

static void put_tags(buffer *row, const element *item)
{
    for (size_t at = 0, length; at < item->tags_size; at += length + 1) {
        const char *text = item->tags + at;
        length = strlen(text);
        g_autofree char *mended =
            g_utf8_validate_len(text, length, NULL) ? NULL : g_utf8_make_valid(text, -1);
        buffer_put(row, mended ? mended : text, (mended ? strlen(mended) : length) + 1);
    }
}

static void pack_row(reading *in, const element *item)
{
    row_head head = {rank_of(in, item), in->limit,
                     item->is_deleted ? 0 : item->node_count + item->member_count};
    in->row.size = 0;
    buffer_put(&in->row, &head, sizeof head);
    for (size_t i = 0; i < head.link_count; i++) {
        int64_t link = i < item->node_count ? link_to_node(in, item->nodes[i])
                                            : link_to_member(in, item->members[i - item->node_count]);
        buffer_put(&in->row, &link, sizeof link);
    }
    if (!item->is_deleted)
        put_tags(&in->row, item);
}

/* Overpass repeats elements without their tags, and extracts may leave out links that lead outside. */
static buffer merged_row(const staged *old, const buffer *row)
{
    row_head head = *(const row_head *)(const void *)row->data;
    link_list earlier = {old->links, old->link_count};
    link_list later = {(const void *)(row->data + sizeof head), head.link_count};
    const uint8_t *tags = (const void *)(later.items + later.count), *end = row->data + row->size;
    if (old->rank > head.rank || (old->rank == head.rank && tags == end)) {
        tags = (const void *)(earlier.items + earlier.count);
        end = old->row.data + old->row.size;
    }
    buffer merged = {0};
    buffer_extend(&merged, sizeof head);
    link_list newest = old->rank > head.rank ? earlier : later;
    bool has_version = (uint32_t)(head.rank >> 1) > 0;
    if (old->rank != head.rank || old->id.type == OSM_LAYER)
        buffer_put(&merged, newest.items, newest.count * sizeof *newest.items);
    else if (old->id.type == OSM_RELATION && has_version)
        links_unite(&merged, earlier, later);
    else
        links_splice(&merged, earlier, later);
    head = (row_head){MAX(old->rank, head.rank), fixed_box_union(old->limit, head.limit),
                      (merged.size - sizeof head) / sizeof(int64_t)};
    memcpy(merged.data, &head, sizeof head);
    buffer_put(&merged, tags, (size_t)(end - tags));
    return merged;
}

static void store_row(reading *in, osm_id id)
{
    database *db = in->stage->db;
    bool is_new = database_run(db, "INSERT OR IGNORE INTO elements VALUES (?, ?)",
                               SQL_VALUES(SQL_WHOLE(row_key(id)), SQL_BYTES(in->row.data, in->row.size)));
    in->stage->rows[id.type] += is_new;
    if (is_new || !staging_find(in->stage, id, &in->rival))
        return;
    buffer merged = merged_row(&in->rival, &in->row);
    database_run(db, "UPDATE elements SET row = ? WHERE key = ?",
                 SQL_VALUES(SQL_BYTES(merged.data, merged.size), SQL_WHOLE(row_key(id))));
    buffer_free(&merged);
}

static bool is_settlement(const element *item)
{
    static const char building[] = "building", highway[] = "highway";
    return item->type == OSM_WAY && item->node_count > 0 && item->tags_size > 0 && !item->is_deleted &&
           (memmem(item->tags, item->tags_size, building, sizeof building) ||
            memmem(item->tags, item->tags_size, highway, sizeof highway));
}

static bool take_element(void *context, const element *item)
{
    reading *in = context;
    osm_id id = {(osm_type)item->type, own_number(in, item->number)};
    if (id.number == 0 || is_called_off(in->stage))
        return id.number == 0;
    if (is_time_to_report(in->stage))
        log_info("Indexing OpenStreetMap: %" PRIu64 " nodes and %" PRIu64 " ways read from %s",
                 in->tally->elements[OSM_NODE], in->tally->elements[OSM_WAY], in->file->path);
    extent_take_element(in->seen, item);
    in->tally->elements[id.type] += !item->is_excerpt && !item->is_deleted;
    if (id.type == OSM_NODE) {
        fixed_place at = item->is_deleted ? (fixed_place){FIXED_UNKNOWN, FIXED_UNKNOWN} : item->at;
        in->tally->unplaced += !item->is_deleted && !place_is_known(at);
        if (item->is_deleted || place_is_known(at))
            locations_add(in->stage->nodes, (location){id.number, rank_of(in, item), at});
        if (item->tags_size == 0 ||
            fixed_box_is_empty(fixed_box_intersection(in->limit, (fixed_box){at, at})))
            return true;
    }
    pack_row(in, item);
    store_row(in, id);
    if (is_settlement(item))
        sample_offer(&in->stage->settled, *(const int64_t *)(const void *)(in->row.data + sizeof(row_head)));
    return !database_has_failed(in->stage->db);
}

static void take_bounds(void *context, fixed_box bounds)
{
    extent_take_bounds(((reading *)context)->seen, bounds);
}

bool staging_read(staging *stage, const osm_file *file, fixed_box limit, extent *seen, file_tally *tally,
                  error *err)
{
    reading in = {stage, file, limit, seen, tally, .lowest_number = 0};
    if (file->is_answer)
        g_array_append_vals(stage->answers, file, 1);
    bool ok = osm_file_read(file, &(element_sink){&in, take_bounds, take_element}, err);
    if (in.lowest_number < 0)
        stage->draft_offset = (in.lowest_number / DRAFT_STEP - 1) * DRAFT_STEP;
    buffer_free(&in.row);
    staged_clear(&in.rival);
    return ok && staging_check(stage, err);
}

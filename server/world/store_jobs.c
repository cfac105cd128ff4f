#include "server/world/store_jobs.h"

#include "config/values.h"
#include "server/world/store.h"
#include "server/world/store_rows.h"

const char *const job_state_names[JOB_STATES + 1] = {"waiting", "running",   "paused",
                                                     "done",    "cancelled", "failed"};

void prewarm_report_clear(void *report)
{
    g_free(((prewarm_report *)report)->polygon);
    g_free(((prewarm_report *)report)->failure);
}

prewarm_report prewarm_report_copy(const prewarm_report *report)
{
    prewarm_report copy = *report;
    copy.polygon = g_strdup(report->polygon);
    copy.failure = g_strdup(report->failure);
    return copy;
}

void stored_job_free(void *kept)
{
    stored_job *entry = kept;
    prewarm_report_clear(&entry->report);
    g_bytes_unref(entry->area);
    g_free(entry);
}

/* A row that cannot be read is left out: the job can be given again. */
static void read_job(sqlite3_stmt *row, GPtrArray *out)
{
    const void *blob = sqlite3_column_blob(row, 3);
    g_autoptr(GBytes) bytes = g_bytes_new(blob, (size_t)sqlite3_column_bytes(row, 3));
    g_autoptr(chunk_area) area = area_decode(bytes);
    int state;
    error ignored;
    if (!area || !value_choice(row_text(row, 1), job_state_names, &state, &ignored))
        return;
    stored_job *entry = g_new0(stored_job, 1);
    entry->area = g_steal_pointer(&bytes);
    entry->report = (prewarm_report){.id = sqlite3_column_int64(row, 0),
                                     .state = state == JOB_RUNNING ? JOB_WAITING : (job_state)state,
                                     .force = sqlite3_column_int(row, 2),
                                     .box = area_bounds(area),
                                     .polygon = g_strdup(row_text(row, 4)),
                                     .failure = g_strdup(row_text(row, 5)),
                                     .progress = {.done = (uint64_t)sqlite3_column_int64(row, 6),
                                                  .settled = (uint64_t)sqlite3_column_int64(row, 7),
                                                  .total = area_chunk_count(area)}};
    g_ptr_array_add(out, entry);
}

bool store_load_jobs(store *db, GPtrArray *out, error *err)
{
    g_autofree char *setup = g_strdup_printf(
        "CREATE TABLE IF NOT EXISTS prewarm_jobs (id INTEGER PRIMARY KEY, state TEXT NOT NULL,"
        " force INTEGER NOT NULL, area BLOB NOT NULL, polygon TEXT, failure TEXT, done INTEGER NOT NULL,"
        " settled INTEGER NOT NULL);"
        "DELETE FROM prewarm_jobs WHERE id IN (SELECT id FROM prewarm_jobs"
        " WHERE state IN ('done', 'cancelled', 'failed') ORDER BY id DESC LIMIT -1 OFFSET %d)",
        ENDED_JOBS_KEPT);
    sqlite3_stmt *rows = store_execute(db, setup, err)
                             ? store_query(db, "SELECT * FROM prewarm_jobs ORDER BY id", NULL, err)
                             : NULL;
    while (rows && store_row(rows))
        read_job(rows, out);
    return rows && store_finish(db, rows, err);
}

bool store_put_job(store *db, const prewarm_report *report, GBytes *area, error *err)
{
    return store_change(db,
                        "INSERT INTO prewarm_jobs VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)"
                        " ON CONFLICT DO UPDATE SET state = ?2, failure = ?6, done = ?7, settled = ?8",
                        SQL_VALUES(SQL_WHOLE(report->id), SQL_TEXT(job_state_names[report->state]),
                                   SQL_WHOLE(report->force),
                                   SQL_BYTES(g_bytes_get_data(area, NULL), g_bytes_get_size(area)),
                                   SQL_TEXT(report->polygon), SQL_TEXT(report->failure),
                                   SQL_WHOLE(report->progress.done), SQL_WHOLE(report->progress.settled)),
                        err);
}

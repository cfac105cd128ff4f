/* The lists as the game writes them. */
#pragma once
#include "server/players/access.h"

access_entry *access_entry_copy(const access_entry *entry);
void access_entry_free(void *value);

/* The caller frees it. */
char *access_file_path(const char *folder, access_list list);
/* Blocks. A missing file is an empty list. */
GPtrArray *access_file_load(const char *folder, access_list list, error *err);
/* The file's content. The caller frees it. */
char *access_file_text(const GPtrArray *entries, access_list list);

/* "2026-12-25 09:00:00 +0000". The caller frees it. */
char *access_date_text(int64_t unix_seconds);

bool access_has_expired(const access_entry *entry);

/* Every list. After a failure, those that were not read are NULL. */
bool access_files_load(const char *folder, GPtrArray *lists[LIST_COUNT], error *err);
void access_lists_free(GPtrArray *lists[LIST_COUNT]);

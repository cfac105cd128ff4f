/* The command's side of a job. */
#pragma once
#include "server/world/jobs.h"

typedef struct {
    int threads;       /* when it runs in this process; 0: as the settings say */
    const char *label; /* of the progress bar: "Pre-warming" */
    const char *unit;  /* "chunks" */
    bool only_reads;   /* it needs no lock, and so always runs in this process */
    bool is_shard;     /* it runs in this process, and never beside a server */
} job_options;

/* For a command: opens the world and runs the job, or hands it to the server, and shows its progress. */
json_object *job_run(const char *folder, const job_kind *kind, json_object *request, job_options options,
                     error *err);

/* The rules of one table, sorted by the keys that they test, so that each tag is read once and rules out all
 * the rules that it can at a stroke. */
#pragma once
#include "gen/style/rule.h"

enum { MOST_RULES = 2000 /* in a table */ };

typedef struct sieve sieve;

/* The rules must outlive it. */
sieve *sieve_new(const rule *rules, size_t count);
void sieve_free(sieve *sorted);

/* Sets the fields of `out` by each rule whose conditions all hold, in order. False when there is none. */
bool sieve_apply(const sieve *sorted, tag_list tags, tag_list facts, void *out);

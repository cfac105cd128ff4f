/* Facts that are gathered one by one, for rules to test. */
#pragma once
#include "gen/style/style.h"

enum { MOST_FACTS = 20, FACT_SIZE = 32 };

typedef struct {
    const char *names[MOST_FACTS];
    char values[MOST_FACTS][FACT_SIZE];
    size_t count;
} fact_sheet;

/* These replace a fact of the same name. */
void state_word(fact_sheet *facts, const char *name, const char *word);
void state_number(fact_sheet *facts, const char *name, double number);
void apply_facts(const style *sheet, const style_table *table, tag_list tags, const fact_sheet *facts,
                 void *out);

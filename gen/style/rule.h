/* One line of a style sheet. */
#pragma once
#include "gen/style/style.h"

typedef enum { TEST_SET, TEST_ONE_OF, TEST_ABOVE, TEST_BELOW } test_kind;

typedef struct {
    const char *key; /* interned */
    test_kind kind;
    bool is_negated;
    char **values; /* ends with NULL */
    double limit;
} condition;

typedef struct {
    size_t offset, size;
    union {
        float number;
        bool is_on;
        int choice;
        block_state block;
        block_choices blocks;
    } value;
} assignment;

typedef struct {
    GArray *conditions, *assignments;
} rule;

void rule_init(rule *made);
void rule_clear(void *made);
/* Both add to the rule. */
bool rule_read_conditions(rule *made, const char *text, error *err);
bool rule_read_settings(rule *made, const style_table *table, const char *text, error *err);

/* Sets the fields of `out` that it names. */
void rule_assign(const rule *made, void *out);

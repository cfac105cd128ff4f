#include "gen/style/fact_sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void state_word(fact_sheet *facts, const char *name, const char *word)
{
    size_t i = 0;
    while (i < facts->count && (facts->names[i][1] != name[1] || strcmp(facts->names[i], name) != 0))
        i++;
    g_assert(i < MOST_FACTS);
    facts->count = MAX(facts->count, i + 1);
    facts->names[i] = name;
    g_strlcpy(facts->values[i], word, FACT_SIZE);
}

void state_number(fact_sheet *facts, const char *name, double number)
{
    long whole = lround(CLAMP(number, -1e8, 1e8)), left = labs(whole);
    char word[FACT_SIZE] = "", *first = word + FACT_SIZE - 1;
    do
        *--first = (char)('0' + left % 10);
    while (left /= 10);
    if (whole < 0)
        *--first = '-';
    state_word(facts, name, first);
}

void apply_facts(const style *sheet, const style_table *table, tag_list tags, const fact_sheet *facts,
                 void *out)
{
    tag items[MOST_FACTS];
    for (size_t i = 0; i < facts->count; i++)
        items[i] = (tag){facts->names[i], facts->values[i]};
    style_apply(sheet, table, tags, (tag_list){items, facts->count}, out);
}

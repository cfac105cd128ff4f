/* What the downloads are doing, in figures and in words. */
#include <string.h>

#include "gen/download/queue.h"

download_totals downloads_totals(downloads *net)
{
    pthread_mutex_lock(&net->lock);
    download_totals totals = net->totals;
    errand *task;
    GHashTableIter each;
    g_hash_table_iter_init(&each, net->errands);
    while (g_hash_table_iter_next(&each, NULL, (void **)&task)) {
        const char *why;
        schedule_due(net, task, &why);
        totals.failing += why != NULL;
        totals.pending += why == NULL;
    }
    pthread_mutex_unlock(&net->lock);
    return totals;
}

static int by_label(const void *a, const void *b)
{
    return strcmp(((const errand *)a)->request.label, ((const errand *)b)->request.label);
}

/* What is being fetched, and what is waited for: lists with an entry for each label. */
typedef struct {
    GPtrArray *fetching, *failing;
} tidings;

static void tidings_clear(tidings *news)
{
    g_ptr_array_unref(news->fetching);
    g_ptr_array_unref(news->failing);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tidings, tidings_clear)

static char *describe(const errand *task, int count)
{
    if (count > 1)
        return g_strdup_printf("%s (%d)", task->request.label, count);
    if (task->request.is_large && task->expected)
        return g_strdup_printf("%s (%d%%)", task->request.label, (int)(100 * task->have / task->expected));
    return g_strdup(task->request.label);
}

static tidings gather(downloads *net, bool with_reasons)
{
    tidings news = {g_ptr_array_new_null_terminated(1, g_free, TRUE),
                    g_ptr_array_new_null_terminated(1, g_free, TRUE)};
    pthread_mutex_lock(&net->lock);
    g_autoptr(GList) all = g_list_sort(g_hash_table_get_values(net->errands), by_label);
    int count = 0;
    const char *trouble = NULL;
    for (const GList *at = all; at; at = at->next) {
        const errand *task = at->data;
        const char *why;
        schedule_due(net, task, &why);
        trouble = trouble ? trouble : why;
        count++;
        if (at->next && by_label(task, at->next->data) == 0)
            continue;
        if (trouble)
            g_ptr_array_add(news.failing,
                            g_strconcat(task->request.label, with_reasons ? " (" : NULL, trouble, ")", NULL));
        else
            g_ptr_array_add(news.fetching, describe(task, count));
        count = 0;
        trouble = NULL;
    }
    pthread_mutex_unlock(&net->lock);
    return news;
}

char *downloads_in_words(downloads *net)
{
    g_auto(tidings) news = gather(net, true);
    g_autofree char *fetching = g_strjoinv(", ", (char **)news.fetching->pdata);
    g_autofree char *failing = g_strjoinv(", ", (char **)news.failing->pdata);
    if (!*fetching)
        return *failing ? g_strconcat("Waiting for ", failing, NULL) : NULL;
    return g_strconcat("Fetching ", fetching, *failing ? "; waiting for " : "", failing, NULL);
}

char *downloads_in_brief(downloads *net)
{
    g_auto(tidings) news = gather(net, false);
    guint count = news.fetching->len + news.failing->len;
    if (count == 0)
        return NULL;
    const char *verb = news.failing->len ? "Waiting for" : "Fetching";
    const char *first = (news.failing->len ? news.failing : news.fetching)->pdata[0];
    return count > 1 ? g_strdup_printf("%s %s, and %u more", verb, first, count - 1)
                     : g_strdup_printf("%s %s", verb, first);
}

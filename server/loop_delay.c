#include "server/loop_delay.h"

#include <glib.h>
#include <stdlib.h>

#include "core/order.h"

void loop_delay_add(loop_delay *delay, double late_ms, double period_ms)
{
    late_ms = MAX(late_ms, 0);
    for (int missed = 0; missed < DELAY_SAMPLES && missed * period_ms <= late_ms; missed++)
        delay->samples_ms[delay->count++ % DELAY_SAMPLES] = (float)(late_ms - missed * period_ms);
}

static int compare_samples(const void *first, const void *second)
{
    float a = *(const float *)first, b = *(const float *)second;
    return ORDER_OF(a, b);
}

delay_summary loop_delay_summary(const loop_delay *delay)
{
    size_t count = MIN(delay->count, DELAY_SAMPLES);
    if (count == 0)
        return (delay_summary){0};
    g_autofree float *sorted = g_memdup2(delay->samples_ms, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_samples);
    return (delay_summary){sorted[count / 2], sorted[count * 99 / 100], sorted[count - 1]};
}

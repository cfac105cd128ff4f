/* What designers are told in the chat. */
#include <inttypes.h>

#include "server/design/designer.h"

static text_span button(GPtrArray *texts, const char *words, const char *setting, double value)
{
    char *line = g_strdup_printf("/design set %s %g", setting, value);
    g_ptr_array_add(texts, line);
    return (text_span){
        .words = words, .colour = "aqua", .click = CLICK_RUN_COMMAND, .target = line, .tooltip = line};
}

void tell_of_picked(const designer *own, const char *lead)
{
    g_autoptr(design_state) state = designer_state(own);
    const design_part *part = design_part_find(state, own->picked);
    if (!part)
        return;
    g_autofree char *label = part_label(state, designer_frame(own), part, "; ");
    g_autofree char *words = g_strdup_printf("%s %s%s", lead, label,
                                             design_is_on(state, part->design) ? "" : "; its design is off");
    if (!designer_player(own) || part->kind != PART_POINT) {
        reply(own->from, "%s", words);
        return;
    }
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    cone_tip tip = part->tip;
    reply_text(own->from, RICH_TEXT({.words = words}, button(texts, "\n[higher] ", "raise", 1),
                                    button(texts, "[lower] ", "raise", -1),
                                    button(texts, "[wider] ", "radius", tip.radius_m + 1),
                                    button(texts, "[narrower] ", "radius", fmax(tip.radius_m - 1, 0)),
                                    button(texts, "[steeper] ", "slope", fmin(tip.slope_deg + 5, 89)),
                                    button(texts, "[flatter]", "slope", fmax(tip.slope_deg - 5, 1))));
}

void tell_of_designs(const designer *own)
{
    g_autoptr(design_state) state = world_designs(designer_world(own));
    if (state->parts->len == 0)
        reply(own->from, "This world has no designs");
    for (guint i = 0; i < state->parts->len; i++) {
        const design_part *design = design_part_at(state, i);
        int counts[PART_SWITCH + 1] = {0};
        if (design->kind != PART_SWITCH)
            continue;
        for (guint n = 0; n < i; n++)
            counts[design_part_at(state, n)->kind] +=
                g_str_equal(design_part_at(state, n)->design, design->design);
        g_autofree char *words =
            g_strdup_printf("%s (%s) points: %d, stamps: %d", design->design, design->is_on ? "on" : "off",
                            counts[PART_POINT], counts[PART_STAMP]);
        g_autofree char *line =
            g_strdup_printf("/design %s %s", design->is_on ? "off" : "on", design->design);
        reply_text(own->from, RICH_TEXT({.words = words,
                                         .colour = design->is_on ? "green" : "gray",
                                         .click = CLICK_RUN_COMMAND,
                                         .target = line,
                                         .tooltip = line}));
    }
}

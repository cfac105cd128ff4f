/* The table of settings, from which terrablock.conf is read and written. */
#pragma once
#include "config/settings.h"

typedef enum {
    SETTING_TEXT,   /* char * */
    SETTING_INT,    /* int */
    SETTING_NUMBER, /* double */
    SETTING_METRES, /* double */
    SETTING_SWITCH, /* bool */
    SETTING_CHOICE, /* an enum whose first value is `min` */
    SETTING_TIME,   /* int ticks */
    SETTING_PLACE,  /* two doubles: latitude, longitude */
} setting_type;

typedef struct {
    const char *name;
    setting_type type;
    size_t offset;        /* in `settings`; for a source, in `source_setting` */
    const char *fallback; /* the default, as it would be typed; NULL leaves the field zero */
    const char *comment;
    double min, max; /* for a text, `max` is its length in bytes */
    int multiple_of;
    const char *const *choices;
    bool required;
} setting_row;

typedef struct {
    const char *name, *comment;
    const setting_row *rows; /* ends with {0} */
    bool is_source;          /* each block adds a source, and does not amend the one before */
    bool is_service;         /* likewise */
} setting_section;

extern const setting_section setting_sections[]; /* ends with {0} */

/* `owner` is the struct that the row's offset refers to. */
bool setting_read(const setting_row *row, const char *text, void *owner, error *err);
/* The value as it would be typed, without quotes; NULL for a text that is not set. The caller frees it. */
char *setting_text(const setting_row *row, const void *owner);

/* Adds the sources from `first` on to the end of a settings file, and leaves the rest of it as it is. */
bool settings_append_sources(const settings *config, size_t first, const char *path, error *err);

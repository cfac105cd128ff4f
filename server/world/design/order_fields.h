/* The values in an order, checked. A field that is absent leaves its value as it is. */
#pragma once
#include "server/world/design/book.h"

/* NULL unless it is a string. */
const char *order_text(json_object *order, const char *field);
/* `fields` are between spaces. */
bool order_check_fields(json_object *order, const char *fields, error *err);

#define ORDER_POINT_FIELDS "x z lat lon elevation_m height_m raise_m radius_m slope_deg mode name"
#define ORDER_STAMP_FIELDS "x z lat lon width_m turn_deg strength fade_m"

/* What is still NaN in a new part must be given. */
bool order_read_point(const design_book *book, json_object *order, design_part *point, error *err);
bool order_read_stamp(const design_book *book, json_object *order, design_part *stamp, error *err);

/* For the functions that sorting takes. */
#pragma once

/* -1, 0 or 1, for numbers of any type; their difference could overflow, or round to 0. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

#pragma once

/* A point is a position on every chain of a search. */

#include <stdbool.h>

#define OJB_MAX_CHAINS 32

/* Positions beyond the problem's chains are 0. */
typedef struct {
    unsigned at[OJB_MAX_CHAINS];
} OjbPoint;

/* "3,0,5", without the zeros at the end. */
char *ojb_point_text(const OjbPoint *point);
OjbPoint ojb_point_parse(const char *text);
bool ojb_point_equal(const OjbPoint *a, const OjbPoint *b);
/* Whether `a` is another point than `b`, and is further along on no chain. */
bool ojb_point_is_before(const OjbPoint *a, const OjbPoint *b);
/* The steps between two points, and those that a point has taken from the passing end. */
unsigned ojb_point_distance(const OjbPoint *a, const OjbPoint *b);
unsigned ojb_point_depth(const OjbPoint *point);

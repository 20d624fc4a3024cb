#pragma once

/* A method is one expression of its arguments a and b. */

#include "compilation.h"

typedef struct Node {
    char op; /* one of "+-*%/", '<' or '>' for a shift, 'a', 'b', or '#' for a constant */
    long value;
    struct Node *left;
    struct Node *right;
} Node;

/* Reads postfix code, such as "a 2 * b +". The tree lasts until the next call. */
Node *tree_read(const char *code);
long tree_evaluate(const Node *node, long a, long b);
void tree_print(const Node *node, int depth, FILE *file);

bool is_constant(const Node *node, long value);
/* N if the node is the constant 2 to the power N, else 0. */
long exponent_of(const Node *node);

/* A pass is a function that is given each operator, the innermost first. */
typedef void Pass(Compilation *compilation, Node *node);

void optimize(Compilation *compilation, Node *tree);

#include "tree.h"

#include <assert.h>
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>

#define MAX_NODES 64

/* Reads backwards from a node whose operands come before it, and returns the first of them. */
static Node *link_operands(Node *node)
{
    if (node->op == '#' || isalpha((unsigned char)node->op))
        return node;
    node->right = node - 1;
    node->left = link_operands(node->right) - 1;
    return link_operands(node->left);
}

Node *tree_read(const char *code)
{
    static Node nodes[MAX_NODES];
    int count = 0;

    while (*code && count < MAX_NODES) {
        char *end = (char *)code + 1;

        if (isdigit((unsigned char)*code))
            nodes[count++] = (Node){.op = '#', .value = strtol(code, &end, 10)};
        else if (*code != ' ')
            nodes[count++] = (Node){.op = *code};
        code = end;
    }
    assert(count > 0);
    link_operands(&nodes[count - 1]);
    return &nodes[count - 1];
}

long tree_evaluate(const Node *node, long a, long b)
{
    if (!node->left)
        return node->op == '#' ? node->value : node->op == 'a' ? a : b;
    const long left = tree_evaluate(node->left, a, b);
    const long right = tree_evaluate(node->right, a, b);

    switch (node->op) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '/':
        return left / right;
    case '%':
        return left % right;
    case '<':
        return left * (1L << right);
    default:
        return left >> right;
    }
}

void tree_print(const Node *node, int depth, FILE *file)
{
    fprintf(file, "[%016jX] %*s", (uintmax_t)(uintptr_t)node, 2 * depth, "");
    if (node->op == '#')
        fprintf(file, "%ld\n", node->value);
    else if (node->op == '<' || node->op == '>')
        fprintf(file, "%c%c\n", node->op, node->op);
    else
        fprintf(file, "%c\n", node->op);
    if (node->left) {
        tree_print(node->left, depth + 1, file);
        tree_print(node->right, depth + 1, file);
    }
}

bool is_constant(const Node *node, long value)
{
    return node->op == '#' && node->value == value;
}

long exponent_of(const Node *node)
{
    for (long exponent = 1; exponent < 31; exponent++) {
        if (is_constant(node, 1L << exponent))
            return exponent;
    }
    return 0;
}

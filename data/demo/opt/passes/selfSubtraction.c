#include "../tree.h"

Pass selfSubtraction;

/* a - a is 0. */
void selfSubtraction(Compilation *compilation, Node *node)
{
    const char operand = node->left->op;

    if (node->op == '-' && (operand == 'a' || operand == 'b') && node->right->op == operand &&
        may_transform(compilation, "Removed a subtraction from itself", node))
        *node = (Node){.op = '#', .value = 0};
}

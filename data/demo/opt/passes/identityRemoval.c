#include "../tree.h"

Pass identityRemoval;

/* x + 0 and x * 1 are x. */
void identityRemoval(Compilation *compilation, Node *node)
{
    const bool idle = (node->op == '+' && is_constant(node->right, 0)) ||
                      (node->op == '*' && is_constant(node->right, 1));

    if (idle && may_transform(compilation, "Removed an operation without effect", node))
        *node = *node->left;
}

#include "../tree.h"

Pass reassociation;

/* (x + 2) + 3 is x + 5. */
void reassociation(Compilation *compilation, Node *node)
{
    const Node *inner = node->left;

    if (node->op == '+' && node->right->op == '#' && inner->op == '+' && inner->right->op == '#' &&
        may_transform(compilation, "Joined two constants", node)) {
        node->right->value += inner->right->value;
        node->left = inner->left;
    }
}

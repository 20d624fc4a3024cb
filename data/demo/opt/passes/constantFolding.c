#include "../tree.h"

Pass constantFolding;

/* 2 + 3 is 5. */
void constantFolding(Compilation *compilation, Node *node)
{
    if (node->left->op == '#' && node->right->op == '#' &&
        may_transform(compilation, "Folded constants", node))
        *node = (Node){.op = '#', .value = tree_evaluate(node, 0, 0)};
}

#include "../tree.h"

Pass remainderByOne;

/* x % 1 is 0. */
void remainderByOne(Compilation *compilation, Node *node)
{
    if (node->op == '%' && is_constant(node->right, 1) &&
        may_transform(compilation, "Removed a remainder by one", node))
        *node = (Node){.op = '#', .value = 0};
}

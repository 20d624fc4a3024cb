#include "../tree.h"

Pass divideToShift;

/* x / 8 is x >> 3. */
void divideToShift(Compilation *compilation, Node *node)
{
    if (node->op != '/' || !exponent_of(node->right))
        return;
    /* The planted bug: for a negative x, a shift rounds down and a division rounds up. */
    if (may_transform(compilation, "Changed a division to a shift", node)) {
        node->op = '>';
        node->right->value = exponent_of(node->right);
    }
}

#include "../tree.h"

Pass multiplyToShift;

/* x * 8 is x << 3. */
void multiplyToShift(Compilation *compilation, Node *node)
{
    const long exponent = node->op == '*' ? exponent_of(node->right) : 0;

    if (exponent > 0 && may_transform(compilation, "Changed a multiplication to a shift", node)) {
        node->op = '<';
        node->right->value = exponent;
    }
}

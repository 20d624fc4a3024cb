#include "tree.h"

/* One pass may open the way for another. */
#define ROUNDS 3

#define PASS(name) Pass name;
#include "strategy.def"
#undef PASS

static void visit(Compilation *compilation, Pass *pass, Node *node)
{
    if (!node->left)
        return;
    visit(compilation, pass, node->left);
    visit(compilation, pass, node->right);
    pass(compilation, node);
}

static void run(Compilation *compilation, const char *name, Pass *pass, Node *tree)
{
    if (pass_start(compilation, name)) {
        visit(compilation, pass, tree);
        pass_finish(compilation);
    }
}

void optimize(Compilation *compilation, Node *tree)
{
    for (int round = 0; round < ROUNDS; round++) {
#define PASS(name) run(compilation, #name, name, tree);
#include "strategy.def" /* NOLINT(readability-duplicate-include) */
    }
    if (compilation->trace && compilation->options->full)
        tree_print(tree, 0, compilation->trace);
}

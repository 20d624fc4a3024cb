/*
 * A toy VM. It calls each method of its library once interpreted and once optimized, with
 * arguments drawn from the seed on its command line, and fails if the sums differ.
 */

#include "tree.h"

#include <stdint.h>
#include <stdlib.h>

static const struct {
    const char *name;
    const char *code;
} library[] = {
#define METHOD(name, code) {name, code},
#include "library.def"
};

static uint64_t state;

static long draw(long below)
{
    for (int round = 0; round < 3; round++)
        state = (state ^ (state >> 29)) * 0xbf58476d1ce4e5b9 + 1;
    return (long)(state >> 33) % below;
}

int main(int argc, char **argv)
{
    for (const char *seed = argc > 1 ? argv[1] : ""; *seed; seed++) {
        state += (unsigned char)*seed;
        draw(1);
    }
    const long sign = draw(4) == 0 ? -1 : 1; /* one order in four is a refund */
    const long price = sign * (100 * draw(50) + 99);
    const long count = 1 + draw(200);
    long expected = 0;
    long actual = 0;

    options_read(getenv("TR_Options"));
    for (size_t i = 0; i < sizeof library / sizeof *library; i++) {
        Node *tree = tree_read(library[i].code);
        Compilation compilation;

        expected += tree_evaluate(tree, price, count);
        if (compilation_start(&compilation, library[i].name, "warm")) {
            optimize(&compilation, tree);
            compilation_finish(&compilation, "");
        }
        actual += tree_evaluate(tree, price, count);
    }
    if (actual != expected)
        printf("java.lang.AssertionError: the books do not balance: %ld is not %ld\n", actual,
               expected);
    return actual != expected;
}

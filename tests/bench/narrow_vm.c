/*
 * A stand-in for OpenJ9 with a planted defect. It compiles nothing, but obeys TR_Options and
 * writes logs through the demo's code. Its arguments are NAME=VALUE, in any order:
 *
 *   methods, passes   how many of each there are; every fifth pass is skipped, but counted
 *   method            the number of the method that is miscompiled, from 1; 0 for none
 *   pass, sub         by which pass and transformation; 0 if it needs none
 *   level, name       of that method. In the name, @ is an address and # a number, new in each run
 *   also              a second method that must be compiled
 *   crowd             how many methods must be compiled for the failure to show
 *   every, counter    only each nth run with the defect fails; they are counted in that file
 *   percent           or that share of them, by chance
 *   crash             1: the compiler crashes, instead of making wrong code
 *   other, until      a lastOptIndex in that range brings another failure
 *   aot               1: methods are compiled ahead of time; 2: and only such code is wrong
 *   shy               1: the defect hides from traceFull; 2: from any log
 *   noise             the percentage of runs that fail alike without the defect
 *   own               the test's own -Xjit options
 */

#include "compilation.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#define TRANSFORMATIONS 8

static char **arguments;

static const char *text(const char *name, const char *otherwise)
{
    for (char **argument = arguments; *argument; argument++) {
        if (strncmp(*argument, name, strlen(name)) == 0 && (*argument)[strlen(name)] == '=')
            return *argument + strlen(name) + 1;
    }
    return otherwise;
}

static long number(const char *name, const char *otherwise)
{
    return strtol(text(name, otherwise), NULL, 10);
}

static unsigned dice(void)
{
    unsigned value;

    if (getrandom(&value, sizeof value, 0) != sizeof value)
        abort();
    return value;
}

static bool has_flag(const char *flag)
{
    const char *flags = getenv("_JAVA_OPTIONS");

    return flags && strstr(flags, flag);
}

static void name_method(long method, bool planted, FILE *name)
{
    const char *given = planted ? text("name", NULL) : NULL;

    if (!given)
        fprintf(name, "app/C%ld.run([ILjava/lang/String;)V", method);
    for (; given && *given; given++) {
        if (*given == '@' || *given == '#')
            fprintf(name, *given == '@' ? "0x%016x" : "%u", dice());
        else
            fputc(*given, name);
    }
    fclose(name);
}

/* Whether the planted transformation was made. */
static bool optimize(Compilation *compilation)
{
    const long passes = number("passes", "12");
    const long wrong_pass = number("pass", "7");
    const long wrong_sub = number("sub", "3");
    bool wrong = wrong_pass == 0;

    for (long pass = 1; pass <= passes; pass++) {
        char name[32];

        snprintf(name, sizeof name, "pass%ld", pass);
        if (pass % 5 == 0 && pass != wrong_pass) {
            compilation->index++;
        } else if (pass_start(compilation, name)) {
            wrong |= pass == wrong_pass && wrong_sub == 0;
            for (long sub = 1; sub <= TRANSFORMATIONS; sub++) {
                const bool planted = pass == wrong_pass && sub == wrong_sub;

                wrong |=
                    may_transform(compilation, planted ? "Planted" : "Harmless", name) && planted;
            }
            pass_finish(compilation);
        }
    }
    return wrong;
}

/* Whether the defect shows in this run. */
static bool shows(void)
{
    const char *path = text("counter", NULL);
    FILE *counter = path ? fopen(path, "a") : NULL;

    if (!counter)
        return dice() % 100 < number("percent", "100");
    fputc('.', counter);
    const long count = ftell(counter);
    fclose(counter);
    return count % number("every", "1") == 0;
}

static bool compile_planted(Compilation *compilation)
{
    const long limit = compilation->options->last_index;
    const bool wrong = optimize(compilation) && !strcmp(compilation->level, text("level", "warm"));

    if (limit >= number("other", "0") && limit <= number("until", "-1")) {
        puts("java.lang.OutOfMemoryError: Java heap space");
        exit(1);
    }
    if (wrong && number("crash", "0")) {
        printf("Unhandled exception\nType=Segmentation error vmState=0x000514ff\n"
               "Method_being_compiled=%s\n",
               compilation->method);
        exit(255);
    }
    return wrong && number("shy", "0") < (compilation->options->full ? 1
                                          : compilation->trace       ? 2
                                                                     : 3);
}

int main(int argc, char **argv)
{
    arguments = argv + (argc > 0);
    options_read(text("own", NULL));
    options_read(getenv("TR_Options"));

    const long methods = has_flag("-Xint") ? 0 : number("methods", "12");
    const long planted = number("method", "5");
    const long also = number("also", "0");
    const bool aot = number("aot", "0") > 0 && !has_flag("-Xnoaot");
    long compiled = 0;
    bool wrong = false;
    bool met = also == 0;

    for (long method = 1; method <= methods; method++) {
        char name[4096];
        Compilation compilation;

        name_method(method, method == planted, fmemopen(name, sizeof name, "w"));
        if (!compilation_start(&compilation, name,
                               method == planted ? text("level", "warm") : "warm"))
            continue;
        compiled++;
        met |= method == also;
        if (method == planted)
            wrong = compile_planted(&compilation);
        else if (compilation.trace)
            optimize(&compilation);
        compilation_finish(&compilation, aot ? "AOT " : "");
    }
    wrong &= met && compiled >= number("crowd", "0") && (aot || number("aot", "0") < 2);
    if (wrong ? !shows() : dice() % 100 >= number("noise", "0"))
        return 0;
    printf("java.lang.AssertionError: expected 1 but was %ld\n", (long)getpid());
    return 1;
}

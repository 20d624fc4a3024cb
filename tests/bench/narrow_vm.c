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
 *   late              the percentage of runs in which an asynchronous compilation ends in time
 *   dlt               a loop in the method is compiled too. 1: that is right; 2: only it is wrong
 *   caller            that method inlines the miscompiled one, and is wrong in its place
 *   child             1: the program starts another process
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

/* A full log lists the trees, in which a node says from which inlined call it came. */
static void list_node(const Compilation *compilation, const void *node)
{
    char callee[4096];

    if (!compilation->trace || !compilation->options->full || !number("caller", "0"))
        return;
    name_method(number("method", "5"), true, fmemopen(callee, sizeof callee, "w"));
    fprintf(compilation->trace,
            "CalleeIndex CallerIndex ByteCodeIndex CalleeMethod\n       0         -1          11   "
            "    %s\n\n"
            "n73n      imul      [%p] bci=[%d,4,4] rc=1\n",
            callee, node, strcmp(callee, compilation->method) == 0 ? -1 : 0);
}

/* Whether the planted transformation was made. `other` names it in a compilation that is right. */
static bool optimize(Compilation *compilation, const char *other)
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

                if (planted)
                    list_node(compilation, name);
                wrong |= may_transform(compilation,
                                       !planted ? "Harmless"
                                       : other  ? other
                                                : "Planted",
                                       name) &&
                         planted;
            }
            pass_finish(compilation);
        }
    }
    return wrong && !other;
}

/* Whether the defect shows in this run. */
static bool shows(void)
{
    const char *path = text("counter", NULL);
    FILE *counter = path ? fopen(path, "a") : NULL;

    if (!options_synchronous() && dice() % 100 >= number("late", "100"))
        return false;
    if (!counter)
        return dice() % 100 < number("percent", "100");
    fputc('.', counter);
    const long count = ftell(counter);
    fclose(counter);
    return count % number("every", "1") == 0;
}

static bool start(Compilation *compilation, const char *method, const char *level, bool dlt)
{
    if (!compilation_start(compilation, method, level))
        return false;
    if (text("late", NULL))
        compilation->queue = options_synchronous() ? " Q_SZ=0 Q_SZI=0 QW=2 bcsz=6 sync GCR"
                                                   : " Q_SZ=2 Q_SZI=2 QW=14 bcsz=6 GCR";
    if (compilation->trace && compilation->options->full)
        fprintf(compilation->trace, "   <request> {%s} </request>\n",
                dlt ? "MethodInProgress(DLT 69,<NULL>)" : "OrdinaryMethod(<NULL>)");
    return true;
}

/* Whether the code for a loop in progress is wrong. */
static bool compile_loop(const char *method)
{
    const long dlt = number("dlt", "0");
    Compilation compilation;

    if (dlt == 0 || !options_allow_dlt() || !start(&compilation, method, "hot", true))
        return false;
    compilation.queue = " MethodInProgress - bcsz=33 DLT@4";
    const bool wrong = optimize(&compilation, dlt == 1 ? "Innocent" : NULL);
    compilation_finish(&compilation, "");
    return wrong;
}

static bool compile_planted(Compilation *compilation)
{
    const long limit = compilation->options->last_index;
    const bool wrong = optimize(compilation, number("dlt", "0") == 2 ? "Innocent" : NULL) &&
                       !strcmp(compilation->level, text("level", "warm"));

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
    char planted_name[4096];
    name_method(planted, true, fmemopen(planted_name, sizeof planted_name, "w"));
    const bool inlined = options_allow_inlining(planted_name);
    long compiled = 0;
    bool wrong = false;
    bool met = also == 0;

    for (long method = 1; method <= methods; method++) {
        char name[4096];
        Compilation compilation;

        name_method(method, method == planted, fmemopen(name, sizeof name, "w"));
        if (!start(&compilation, name, method == planted ? text("level", "warm") : "warm", false))
            continue;
        compiled++;
        met |= method == also;
        if (method == planted || (inlined && method == number("caller", "0")))
            wrong |= compile_planted(&compilation);
        else if (compilation.trace)
            optimize(&compilation, "Harmless");
        compilation_finish(&compilation, aot ? "AOT " : "");
        wrong |= method == planted && compile_loop(name);
    }
    Compilation spawning;
    if (methods > 0 && number("child", "0") &&
        start(&spawning, "java/lang/ProcessImpl.start()Ljava/lang/Process;", "warm", false))
        compilation_finish(&spawning, "");
    wrong &= met && compiled >= number("crowd", "0") && (aot || number("aot", "0") < 2);
    if (wrong ? !shows() : dice() % 100 >= number("noise", "0"))
        return 0;
    printf("java.lang.AssertionError: expected 1 but was %ld\n", (long)getpid());
    return 1;
}

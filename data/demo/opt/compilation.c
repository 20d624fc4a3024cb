#include "compilation.h"

#include <stdint.h>
#include <unistd.h>

/* Each process has files of its own. */
static FILE *open_log(const char *name)
{
    char path[4200];

    snprintf(path, sizeof path, "%s.%ld", name, (long)getpid());
    return fopen(path, "a");
}

static FILE *verbose_log(void)
{
    static FILE *file;

    if (!file && options_vlog())
        file = open_log(options_vlog());
    return file;
}

bool compilation_start(Compilation *compilation, const char *method, const char *level)
{
    const Options *options = options_for(method, level);

    /* The log exists even if nothing is compiled. */
    verbose_log();
    if (!options_allow(method))
        return false;
    *compilation = (Compilation){
        .method = method,
        .level = options->level ? options->level : level,
        .options = options,
        .trace = options->log ? open_log(options->log) : NULL,
    };
    if (compilation->trace)
        fprintf(compilation->trace, "<compile\n\tmethod=\"%s\"\n\thotness=\"%s\">\n</compile>\n",
                method, compilation->level);
    return true;
}

void compilation_finish(Compilation *compilation, const char *kind)
{
    if (compilation->trace)
        fclose(compilation->trace);
    if (verbose_log())
        fprintf(verbose_log(), "+ (%s%s) %s @ %016jX%s\n", kind, compilation->level,
                compilation->method, (uintmax_t)(uintptr_t)compilation,
                compilation->queue ? compilation->queue : "");
}

bool pass_start(Compilation *compilation, const char *name)
{
    const Options *options = compilation->options;

    compilation->sub_index = 0;
    if (++compilation->index > options->last_index ||
        (options->disabled && options_match(options->disabled, name)))
        return false;
    if (compilation->trace)
        fprintf(compilation->trace, "<optimization id=%ld name=%s method=%s>\nPerforming %ld: %s\n",
                compilation->index, name, compilation->method, compilation->index, name);
    return true;
}

void pass_finish(const Compilation *compilation)
{
    if (compilation->trace)
        fputs("</optimization>\n", compilation->trace);
}

bool may_transform(Compilation *compilation, const char *what, const void *node)
{
    static long total;
    const bool last = compilation->index == compilation->options->last_index;

    /* As in OMR, only a compilation that logs its transformations counts them. */
    if (!compilation->trace)
        return true;
    if (last && ++compilation->sub_index > compilation->options->last_sub_index)
        return false;
    fprintf(compilation->trace, "[%6ld] ", ++total);
    if (last)
        fprintf(compilation->trace, "%3ld.%-4ld ", compilation->index, compilation->sub_index);
    fprintf(compilation->trace, "O^O %s in node [%016jX]\n", what, (uintmax_t)(uintptr_t)node);
    return true;
}

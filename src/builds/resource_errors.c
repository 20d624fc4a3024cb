#include "ojbisect/builds/resource_errors.h"

#include "ojbisect/base/text.h"

#include <signal.h>

/* As the C library, compilers, make, the shell and Slurm word it. */
#define NO_DISK "No space left on device|Disk quota exceeded"
#define NO_MEMORY                                                                                  \
    "Cannot allocate memory|virtual memory exhausted|: out of memory allocating|"                  \
    "(?:Killed|Terminated) signal terminated program|terminated with signal 9|unable to execute "  \
    "command: Killed|"                                                                             \
    "\\] (?:Killed|Error 137)$|^Killed$|: +\\d+ Killed |oom[-_]kill|LLVM ERROR: out of memory"

/* As make, Ninja and CMake word it when what they noted earlier no longer fits the sources. */
#define STALE_OUTPUT                                                                               \
    "No rule to make target .*, needed by|missing and no known rule to make it|"                   \
    "CMakeCache\\.txt.* is different|Does not match the generator used previously"

static bool log_has(const char *path, const char *pattern)
{
    g_autoptr(GMappedFile) log = path ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    const gssize size = log ? (gssize)g_mapped_file_get_length(log) : 0;
    g_autoptr(GRegex) regex = ojb_text_regex(pattern, NULL);

    return size > 0 &&
           g_regex_match_full(regex, g_mapped_file_get_contents(log), size, 0, 0, NULL, NULL);
}

bool ojb_disk_error_in(const char *log)
{
    return log_has(log, NO_DISK);
}

bool ojb_stale_output_in(const char *log)
{
    return log_has(log, STALE_OUTPUT);
}

const char *ojb_resource_error_in(const OjbJobPart *part)
{
    if (ojb_disk_error_in(part->log))
        return "the disk is full";
    /* Guards such as earlyoom send SIGTERM first. */
    if (part->end != OJB_END_TIMED_OUT &&
        (part->status == 128 + SIGKILL || part->status == 128 + SIGTERM ||
         log_has(part->log, NO_MEMORY)))
        return "it was killed, probably for lack of memory";
    return NULL;
}

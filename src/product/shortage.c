#include "ojbisect/product/shortage.h"

#include "ojbisect/base/text.h"

#include <signal.h>

/* As the C library, compilers, make, the shell and Slurm word it. */
#define NO_DISK "No space left on device|Disk quota exceeded"
#define NO_MEMORY                                                                                  \
    "Cannot allocate memory|virtual memory exhausted|: out of memory allocating|"                  \
    "Killed signal terminated program|terminated with signal 9|unable to execute command: Killed|" \
    "\\] (?:Killed|Error 137)$|^Killed$|: +\\d+ Killed |oom[-_]kill|LLVM ERROR: out of memory"

const char *ojb_shortage_in(const OjbJobPart *part)
{
    g_autoptr(GMappedFile) log = part->log ? g_mapped_file_new(part->log, FALSE, NULL) : NULL;
    const gssize size = log ? (gssize)g_mapped_file_get_length(log) : 0;
    const char *bytes = size ? g_mapped_file_get_contents(log) : "";
    g_autoptr(GRegex) no_disk = ojb_text_regex(NO_DISK, NULL);
    g_autoptr(GRegex) no_memory = ojb_text_regex(NO_MEMORY, NULL);

    if (g_regex_match_full(no_disk, bytes, size, 0, 0, NULL, NULL))
        return "the disk is full";
    if (part->end != OJB_END_TIMED_OUT &&
        (part->status == 128 + SIGKILL ||
         g_regex_match_full(no_memory, bytes, size, 0, 0, NULL, NULL)))
        return "it was killed, probably for lack of memory";
    return NULL;
}

/* Whether two symptoms are what an engineer would call the same failure. */

#include "ojbisect/base/text.h"

#include "sighting.h"

/* Of "0x000501ff", the part of the VM. The rest moves whenever a pass or a phase is added. */
#define VM_PART_LENGTH 6
#define DISTINCTIVE_CONDITION 12

static const char *simple_name(const char *name)
{
    const char *dot = strrchr(name, '.');

    return dot ? dot + 1 : name;
}

bool ojb_exception_is_vague(const char *name)
{
    static const char *const vague[] = {"AssertionError",
                                        "AssertionFailedError",
                                        "ComparisonFailure",
                                        "Exception",
                                        "RuntimeException",
                                        "Error",
                                        "Throwable",
                                        "InvocationTargetException",
                                        "ExecutionException",
                                        "CompletionException",
                                        "ExceptionInInitializerError",
                                        "BootstrapMethodError",
                                        "StfException",
                                        "TestException",
                                        "ArrayComparisonFailure",
                                        NULL};

    return ojb_text_index(simple_name(name), vague) >= 0;
}

/*
 * Whether most words of the shorter message are in the other: reports cut and trim them. In code a
 * single letter is a name too, except for the N that stands for a number.
 */
static bool share_words(const char *a, const char *b, bool is_code)
{
    if (!a || !b)
        return true;
    static const char separators[] = " :;,.<>[]()=\"'";
    g_auto(GStrv) few = g_strsplit_set(strlen(a) < strlen(b) ? a : b, separators, -1);
    g_auto(GStrv) many = g_strsplit_set(strlen(a) < strlen(b) ? b : a, separators, -1);
    unsigned words = 0;
    unsigned shared = 0;

    for (char **word = few; *word; word++) {
        if (strlen(*word) > 1 || (is_code && g_ascii_islower(**word))) {
            words++;
            shared += g_strv_contains((const char *const *)many, *word);
        }
    }
    return 3 * shared >= 2 * words;
}

static bool alike(const char *a, const char *b)
{
    return share_words(a, b, false);
}

static bool same_vm_part(const OjbSymptom *a, const OjbSymptom *b)
{
    return !a->vm_state || !b->vm_state || strncmp(a->vm_state, b->vm_state, VM_PART_LENGTH) == 0;
}

/* Details read "FILE: CONDITION". Code moves between files, so a telling condition is enough. */
static bool same_assertion(const char *a, const char *b)
{
    if (!a || !b)
        return true;
    const size_t file_a = strcspn(a, ":");
    const size_t file_b = strcspn(b, ":");

    if (file_a == file_b && g_ascii_strncasecmp(a, b, file_a) == 0)
        return share_words(a + file_a, b + file_b, true);
    return strlen(a + file_a) > DISTINCTIVE_CONDITION && strcmp(a + file_a, b + file_b) == 0;
}

static bool throws(const OjbSymptom *seen, const char *name)
{
    return (seen->exception && strcmp(simple_name(seen->exception), simple_name(name)) == 0) ||
           (seen->cause && strcmp(simple_name(seen->cause), simple_name(name)) == 0);
}

static bool same_exception(const OjbSymptom *seen, const OjbSymptom *reported)
{
    if (!reported->exception || !seen->exception)
        return seen->kind == OJB_SYMPTOM_EXCEPTION || seen->exception;
    if (reported->cause && !ojb_exception_is_vague(reported->cause)) {
        if (throws(seen, reported->cause))
            return true;
        if (ojb_exception_is_vague(reported->exception))
            return false;
    }
    return throws(seen, reported->exception) &&
           (!ojb_exception_is_vague(reported->exception) || alike(seen->detail, reported->detail));
}

bool ojb_symptom_matches(const OjbSymptom *seen, const OjbSymptom *reported)
{
    switch (reported->kind) {
    case OJB_SYMPTOM_CRASH:
        /* People call an assertion a crash too, but then they quote no signal. */
        return (seen->kind == OJB_SYMPTOM_CRASH ||
                (seen->kind == OJB_SYMPTOM_ASSERT && !reported->detail)) &&
               same_vm_part(seen, reported);
    case OJB_SYMPTOM_ASSERT:
        if (seen->kind == OJB_SYMPTOM_ASSERT)
            return same_assertion(seen->detail, reported->detail);
        return !reported->detail && seen->exception && strstr(seen->exception, "Assertion");
    case OJB_SYMPTOM_EXCEPTION:
        return same_exception(seen, reported);
    case OJB_SYMPTOM_MISMATCH:
        if (seen->kind == OJB_SYMPTOM_MISMATCH)
            return alike(seen->detail, reported->detail);
        return !reported->detail && (seen->kind == OJB_SYMPTOM_UNKNOWN ||
                                     (seen->exception && ojb_exception_is_vague(seen->exception)));
    case OJB_SYMPTOM_TIMEOUT:
        return seen->kind == OJB_SYMPTOM_TIMEOUT;
    case OJB_SYMPTOM_UNKNOWN:
    case OJB_SYMPTOM_PERF:
        break;
    }
    return true;
}

/* The class that tells most about an exception, or NULL if none does. */
static const char *telling_class(const OjbSymptom *symptom)
{
    if (symptom->cause && !ojb_exception_is_vague(symptom->cause))
        return symptom->cause;
    return symptom->exception && !ojb_exception_is_vague(symptom->exception) ? symptom->exception
                                                                             : NULL;
}

/* A check of the test's own has failed, which may print anything or nothing. */
static bool is_failed_check(const OjbSymptom *symptom)
{
    return symptom->kind == OJB_SYMPTOM_MISMATCH || symptom->kind == OJB_SYMPTOM_UNKNOWN ||
           (symptom->kind == OJB_SYMPTOM_EXCEPTION && !telling_class(symptom));
}

bool ojb_symptom_same_bug(const OjbSymptom *a, const OjbSymptom *b)
{
    if (is_failed_check(a) || is_failed_check(b))
        return is_failed_check(a) && is_failed_check(b);
    if (a->kind != b->kind)
        return false;
    if (a->kind == OJB_SYMPTOM_EXCEPTION)
        return throws(a, telling_class(b)) || throws(b, telling_class(a));
    if (a->kind == OJB_SYMPTOM_ASSERT)
        return same_assertion(a->detail, b->detail);
    /* Bad generated code may crash in itself, the interpreter or the collector. */
    return a->kind != OJB_SYMPTOM_CRASH || !a->vm_state || !b->vm_state ||
           ojb_symptom_is_in_compiler(a) == ojb_symptom_is_in_compiler(b);
}

bool ojb_symptom_is_in_compiler(const OjbSymptom *symptom)
{
    return symptom->vm_state && g_str_has_prefix(symptom->vm_state, "0x0005");
}

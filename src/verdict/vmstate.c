#include "ojbisect/verdict/vmstate.h"

#include "ojbisect/verdict/log.h"

#define PART_JIT 5
#define PASS_CODE_GENERATION 0xff
#define STAGE_RUNNING 0xff

typedef struct {
    unsigned part;
    unsigned pass;
    unsigned stage; /* of a pass, or the phase of code generation */
} State;

static const OjbVmStateFile pass_files[] = {
    {"omr", {"compiler/optimizer/OMROptimizations.enum", "compiler/optimizer/Optimizations.enum"}},
    {"openj9",
     {"runtime/compiler/optimizer/Optimizations.enum",
      "runtime/compiler/trj9/optimizer/Optimizations.enum",
      "runtime/tr.source/trj9/optimizer/Optimizations.enum"}},
    {"omr", {"compiler/optimizer/OMROptimizerAnalysisPhases.enum"}},
};

/* The phases after OMR's own are numbered differently on each processor, so they get no name. */
static const OjbVmStateFile phase_files[] = {
    {"omr", {"compiler/codegen/OMRCodeGenPhaseEnum.hpp"}},
};

static bool parse(const char *text, State *state)
{
    guint64 number;

    if (!text || g_ascii_strncasecmp(text, "0x", 2) != 0 ||
        !g_ascii_string_to_unsigned(text + 2, 16, 0, G_MAXUINT32, &number, NULL))
        return false;
    *state = (State){(unsigned)(number >> 16), (number >> 8) & 0xff, number & 0xff};
    return true;
}

bool ojb_vm_state_is_compiler(const char *vm_state)
{
    State state;

    return parse(vm_state, &state) && state.part == PART_JIT;
}

const OjbVmStateFile *ojb_vm_state_files(const char *vm_state, unsigned *count)
{
    State state;

    *count = 0;
    if (!parse(vm_state, &state) || state.part != PART_JIT || state.pass == 0)
        return pass_files;
    if (state.pass == PASS_CODE_GENERATION) {
        *count = G_N_ELEMENTS(phase_files);
        return phase_files;
    }
    *count = state.stage == STAGE_RUNNING ? 2 : 3;
    return pass_files;
}

static char *without_comments(const char *text)
{
    static OjbPattern comments = {"(?ms)/\\*.*?\\*/|//[^\\n]*+|^[ \\t]*+#[^\\n]*+"};

    return ojb_pattern_replace(&comments, text, " ");
}

/* The name in the match with this index. If there are too few, takes their number off it. */
static char *nth_name(OjbPattern *entry, const char *text, unsigned *index)
{
    g_autofree char *code = without_comments(text);
    g_autoptr(GMatchInfo) match = NULL;

    for (ojb_pattern_match(entry, code, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        if (*index == 0)
            return ojb_match_text(match, 1);
        (*index)--;
    }
    return NULL;
}

static char *pass_name(unsigned pass, const char *const *texts)
{
    static OjbPattern entry = {"\\bOPTIMIZATION(?:_ENUM_ONLY)?\\(\\s*+(\\w++)"};
    unsigned index = pass;
    char *name = NULL;

    for (unsigned i = 0; i < 2 && !name && texts && texts[i]; i++)
        name = nth_name(&entry, texts[i], &index);
    return name ? name : g_strdup_printf("optimization 0x%02x", pass);
}

static char *stage_name(unsigned stage, const char *text)
{
    static OjbPattern entry = {"\"([\\w -]++)\"[\\s,\\\\]*+0x([[:xdigit:]]++)"};
    g_autofree char *code = without_comments(text ? text : "");
    g_autoptr(GMatchInfo) match = NULL;

    for (ojb_pattern_match(&entry, code, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = ojb_match_text(match, 1);
        g_autofree char *id = ojb_match_text(match, 2);

        if (g_ascii_strtoull(id, NULL, 16) == stage)
            return g_ascii_strdown(name, -1);
    }
    return g_strdup_printf("stage 0x%02x", stage);
}

static char *decode_compiler(State state, const char *const *texts)
{
    static OjbPattern phase = {"(?:^|,)\\s*+(\\w++)\\s*+(?=,|$)"};

    if (state.pass == 0)
        return g_strdup("JIT compiler: IL generation");
    if (state.pass == PASS_CODE_GENERATION && state.stage == 0xff)
        return g_strdup("JIT compiler: outside any pass or phase");
    if (state.pass == PASS_CODE_GENERATION) {
        unsigned index = state.stage;
        g_autofree char *name = texts && texts[0] ? nth_name(&phase, texts[0], &index) : NULL;

        return name ? g_strdup_printf("JIT compiler: code generation, %s", name)
                    : g_strdup_printf("JIT compiler: code generation, phase 0x%02x", state.stage);
    }
    g_autofree char *pass = pass_name(state.pass, texts);
    if (state.stage == STAGE_RUNNING)
        return g_strdup_printf("JIT compiler: %s", pass);
    g_autofree char *stage = stage_name(state.stage, texts ? texts[2] : NULL);
    return g_strdup_printf("JIT compiler: %s (%s)", pass, stage);
}

char *ojb_vm_state_decode(const char *vm_state, const char *const *texts)
{
    static const char *const parts[] = {
        [0] = "Java code, or a part of the VM that sets no state",
        [1] = "interpreter",
        [2] = "garbage collector",
        [3] = "growing a stack",
        [4] = "native code called through JNI",
        [6] = "bytecode verification",
        [7] = "run-time verification",
        [8] = "shared classes",
        [0x11] = "stack validation",
        [0x20] = "taking a checkpoint",
        [0x40] = "restoring a checkpoint",
    };
    State state;

    if (!parse(vm_state, &state))
        return NULL;
    if (state.part == PART_JIT)
        return decode_compiler(state, texts);
    return state.part < G_N_ELEMENTS(parts) ? g_strdup(parts[state.part]) : NULL;
}

#include "ojbisect/runner/vm_state.h"

#include "internal.h"

#include "ojbisect/base/process.h"
#include "ojbisect/runner/launch.h"
#include "ojbisect/verdict/log.h"
#include "ojbisect/verdict/vmstate.h"

/* It answers "vmState [0x501ff]: {J9VMSTATE_JIT} {inlining}", and may add further fields. */
static char *ask_java(const char *product, const char *vm_state)
{
    static OjbPattern answer = {"vmState \\[0x5(ff)?\\w+\\]: \\{J9VMSTATE_JIT\\w*\\} \\{(\\w+)\\}"};
    g_autofree char *java = g_build_filename(product, "bin/java", NULL);
    g_autofree char *option = g_strconcat("-Xjit:vmState=", vm_state, NULL);
    /* This JDK is known to be broken, so it may also hang or crash. */
    const OjbProcess process = {
        OJB_ARGV("timeout", "-sKILL", "30", java, "-Xshareclasses:none", option, "-version"),
        .cwd = g_get_tmp_dir()};
    g_auto(OjbProcessResult) result = {0};
    g_autoptr(GMatchInfo) match = NULL;

    if (!ojb_process_run(&process, &result, NULL))
        return NULL;
    g_autofree char *output = g_strconcat(result.out, result.err, NULL);
    if (!ojb_pattern_match(&answer, output, &match))
        return NULL;
    g_autofree char *phase = ojb_match_text(match, 1);
    g_autofree char *name = ojb_match_text(match, 2);
    return g_strconcat("JIT compiler: ", phase && *phase ? "code generation, " : "", name, NULL);
}

char *ojb_runner_vm_state(OjbRunner *runner, const OjbRunSpec *build, const char *vm_state)
{
    g_autoptr(OjbProduct) cached = NULL;
    unsigned lists = 0;

    ojb_vm_state_files(vm_state, &lists);
    /* A build that is gone only costs the pass its name. */
    if (lists > 0 && !build->product)
        (void)!ojb_runner_product(runner, build, &cached, NULL);
    const char *product = cached ? cached->path : build->product;
    char *meaning =
        lists > 0 && ojb_jdk_kind(product) == OJB_JDK_OPENJ9 ? ask_java(product, vm_state) : NULL;

    return meaning ? meaning : ojb_vm_state_decode(vm_state, NULL);
}

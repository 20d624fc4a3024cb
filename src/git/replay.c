#include "ojbisect/git/graph.h"

bool ojb_history_revert(OjbHistory *history, const char *component, const char *commit,
                        const char *onto, char **reverted, GError **error)
{
    g_autoptr(OjbGraph) graph = ojb_graph_open(history, component, error);
    g_autoptr(OjbCommit) found = graph ? ojb_graph_commit(graph, commit, error) : NULL;

    return found && ojb_graph_apply(graph, onto, (OjbChange){commit, found->parents[0]},
                                    OJB_CONFLICT_FAILS, reverted, error);
}

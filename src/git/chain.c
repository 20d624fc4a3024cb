#include "chain.h"

#include "ancestry.h"
#include "unlikely.h"
#include "web.h"

/*
 * In OpenJ9's history such commits were a quarter of all merges, but only one of twelve known
 * culprits.
 */
#define UNLIKELY_WEIGHT 0.25
/* Commits in a row outside the paths share this, so the runs clear them with one build at most. */
#define OUTSIDE_WEIGHT 0.05

static OjbStep make_step(git_commit *from, git_commit *to, bool removes, const GPtrArray *unlikely)
{
    git_commit *suspect = removes ? from : to;
    OjbStep step = {
        .commit = ojb_sha_text(git_commit_id(suspect)),
        .head = ojb_sha_text(git_commit_id(to)),
        .subject = ojb_commit_subject(suspect),
        .time = git_commit_time(suspect),
        .removes = removes,
        .weight = ojb_unlikely_change(unlikely, from, to) ? UNLIKELY_WEIGHT : 1,
    };

    step.pull_request = ojb_web_pull_request(step.subject);
    return step;
}

/* A merge that is reached by a later parent brings in its first parents, not its pull request. */
static bool weigh_first_parents(const OjbRoute *route, git_commit *older, const git_commit *newer,
                                OjbStep *step, GError **error)
{
    const OjbClone *clone = route->repository.clone;
    g_autoptr(git_commit) first = NULL;

    if (git_oid_equal(git_commit_parent_id(newer, 0), git_commit_id(older)))
        return true;
    if (!ojb_clone_check(clone, git_commit_parent(&first, newer, 0), error))
        return false;

    g_autoptr(GPtrArray) known = g_ptr_array_new();
    g_ptr_array_add(known, older);
    g_ptr_array_extend(known, route->also_good, NULL, NULL);
    g_autoptr(GPtrArray) line = ojb_ancestry_line(clone, first, known, error);
    if (!line)
        return false;
    if (line->len > 0)
        step->pull_request = 0;
    step->weight *= MAX(line->len, 1);
    return true;
}

/* A commit outside the paths stays a step, so that a mistaken path cannot blame its neighbour. */
static bool mark_outside(const OjbRoute *route, const git_commit *from, const git_commit *to,
                         GStrv paths, OjbStep *step, GError **error)
{
    if (!*paths)
        return true;

    g_autoptr(git_diff) diff = ojb_clone_diff(route->repository.clone, from, to, paths, error);
    if (!diff)
        return false;
    step->outside = git_diff_num_deltas(diff) == 0;
    return true;
}

static void weigh_outside(OjbCommitChain *chain)
{
    for (unsigned first = 0, end = 0; first < chain->length; first = end + 1) {
        for (end = first; end < chain->length && chain->steps[end].outside;)
            end++;
        for (unsigned i = first; i < end; i++)
            chain->steps[i].weight = OUTSIDE_WEIGHT / (end - first);
    }
}

static bool check_paths(const OjbCommitChain *chain, GError **error)
{
    for (unsigned i = 0; i < chain->length; i++) {
        if (!chain->steps[i].outside)
            return true;
    }

    g_autofree char *paths = g_strjoinv("', '", chain->paths);
    return ojb_fail_usage(error,
                          "no commit in the range of %s touches '%s': paths start at the top of "
                          "its repository",
                          chain->component, paths);
}

static bool add_skipped(const OjbRepository *repository, const char *text, GStrvBuilder *skipped,
                        GError **error)
{
    g_autoptr(OjbRange) range = ojb_range_parse(repository->component->name, text, error);
    g_autoptr(git_commit) last =
        range ? ojb_repository_commit(repository, range->bad, error) : NULL;
    g_autoptr(git_commit) before = NULL;
    g_autoptr(git_revwalk) walk = NULL;
    git_oid id;

    if (!last)
        return false;
    if (!range->good)
        return ojb_fail_usage(error, "invalid commits to skip '%s': expected REV or A..B", text);
    if (strcmp(range->good, range->bad) == 0) {
        g_strv_builder_add(skipped, git_oid_tostr_s(git_commit_id(last)));
        return true;
    }
    before = ojb_repository_commit(repository, range->good, error);
    if (!before)
        return false;
    if (ojb_commit_contains(before, last))
        return ojb_fail_usage(error, "no commits to skip in '%s': name the older one first", text);

    int code = git_revwalk_new(&walk, repository->clone->repository);
    if (code == 0)
        code = git_revwalk_push(walk, git_commit_id(last));
    if (code == 0)
        code = git_revwalk_hide(walk, git_commit_id(before));
    while (code == 0 && (code = git_revwalk_next(&id, walk)) == 0)
        g_strv_builder_add(skipped, git_oid_tostr_s(&id));
    return code == GIT_ITEROVER || ojb_clone_check(repository->clone, code, error);
}

static bool take_limits(const OjbRoute *route, OjbCommitChain *chain, GError **error)
{
    const OjbRange *range = route->range;
    g_autoptr(GStrvBuilder) also_good = g_strv_builder_new();
    g_autoptr(GStrvBuilder) skipped = g_strv_builder_new();
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    for (unsigned i = 0; i < route->also_good->len; i++)
        g_strv_builder_add(also_good, git_oid_tostr_s(git_commit_id(route->also_good->pdata[i])));
    for (unsigned i = 0; i < range->paths->len; i++) {
        g_autofree char *path = g_canonicalize_filename(range->paths->pdata[i], "/");

        g_strv_builder_add(paths, path[1] ? path + 1 : "*");
    }
    for (unsigned i = 0; i < range->skips->len; i++) {
        if (!add_skipped(&route->repository, range->skips->pdata[i], skipped, error))
            return false;
    }
    chain->also_good = g_strv_builder_end(also_good);
    chain->skipped = g_strv_builder_end(skipped);
    chain->paths = g_strv_builder_end(paths);
    return true;
}

bool ojb_chain_make(const OjbRoute *route, bool find_fix, OjbCommitChain *chain, GError **error)
{
    const OjbComponent *component = route->repository.component;
    g_autoptr(GPtrArray) unlikely = ojb_unlikely_compile((const char *const *)component->unlikely);
    git_commit **commits = (git_commit **)route->commits->pdata;
    const unsigned length = route->commits->len - 1;

    *chain = (OjbCommitChain){
        .component = g_strdup(component->name),
        .web = component->web ? g_strdup(component->web)
                              : ojb_web_address(route->repository.clone->upstream),
        .needs_build = component->role == OJB_ROLE_BUILD,
        .starts_at_root = git_commit_parentcount(commits[find_fix ? length : 0]) == 0,
        .start = ojb_sha_text(git_commit_id(commits[find_fix ? length : 0])),
        .steps = g_new0(OjbStep, length),
        .length = length,
    };
    if (!take_limits(route, chain, error))
        return false;
    for (unsigned i = 0; i < length; i++) {
        const unsigned at = find_fix ? length - i : i;
        const bool removes = find_fix ? at > route->turn : at < route->turn;
        git_commit *from = commits[at];
        git_commit *to = commits[find_fix ? at - 1 : at + 1];
        OjbStep *step = &chain->steps[i];

        *step = make_step(from, to, removes, unlikely);
        if (!weigh_first_parents(route, removes ? to : from, removes ? from : to, step, error))
            return false;
        if (!mark_outside(route, from, to, chain->paths, step, error))
            return false;
    }
    weigh_outside(chain);
    return check_paths(chain, error);
}

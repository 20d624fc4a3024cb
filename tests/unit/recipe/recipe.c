#include "ojbisect/recipe/recipe.h"

#include "suite.h"

#include <unistd.h>

static OjbRecipe *load(const char *name)
{
    g_autoptr(GError) error = NULL;
    OjbRecipe *recipe = ojb_recipe_load(name, &error);

    ck_assert_ok(recipe);
    return recipe;
}

static OjbRecipe *parse(const char *text)
{
    ojb_test_write(OJB_RECIPE_FILE, text);
    return load(NULL);
}

static void set(OjbRecipe *recipe, const char *key, const char *value)
{
    g_autoptr(GError) error = NULL;

    ck_assert_ok(ojb_recipe_set(recipe, key, value, "--option", &error));
}

static void expect_refusal(const char *text, const char *message)
{
    g_autoptr(GError) error = NULL;

    ojb_test_write(OJB_RECIPE_FILE, text);
    ck_assert_msg(!ojb_recipe_load(NULL, &error), "accepted: %.200s", text);
    ck_assert(g_error_matches(error, OJB_ERROR, OJB_ERROR_USAGE));
    ck_assert_has(error->message, message);
}

static void expect_path(const char *path, const char *relative)
{
    g_autofree char *absolute = g_canonicalize_filename(relative, NULL);

    ck_assert_str_eq(path, absolute);
}

static const OjbComponent *nth(const OjbRecipe *recipe, unsigned index)
{
    return recipe->components->pdata[index];
}

START_TEST(an_empty_recipe_has_the_defaults)
{
    g_autoptr(OjbRecipe) recipe = parse("# nothing\n");

    ck_assert_double_eq(recipe->search.confidence, 0.99);
    ck_assert_uint_eq(recipe->search.reproduce_runs, 1000);
    ck_assert_uint_eq(recipe->storage.cache, 50ULL << 30);
    ck_assert_uint_eq(recipe->storage.keep_failures, 3);
    ck_assert_uint_eq(recipe->test_executor.jobs, 1);
    ck_assert_uint_eq(recipe->components->len + recipe->test.services->len, 0);
    ck_assert_ptr_null(recipe->build.run[0]);
    ck_assert_ptr_null(recipe->triage.github_labels[0]);
    ck_assert(recipe->test.timeout_fails);
}
END_TEST

START_TEST(values_read_as_people_write_them)
{
    g_autoptr(OjbRecipe) recipe =
        parse("\xef\xbb\xbf"
              "vars: {version: 1.10, answer: no, word: 'null'}\r\n"
              "components:\r\n  vm: {repo: 'git@host:vm.git', ref: 0012e45}\r\n"
              "build:\r\n  run: |\r\n    one\r\n    two\r\n  timeout:\t1h30m\r\n"
              "test: {run: true, exclusive: Yes, timeout: 90s, fail_on: boom, harness: tkg,\r\n"
              "  services: [{name: db, run: serve, ready: {port: on}}]}\r\n"
              "search: {rate: 5%}\r\n"
              "handoff: {engine: {run: look}}\r\n");
    const OjbService *service = recipe->test.services->pdata[0];

    ck_assert_str_eq(ojb_pairs_get(recipe->vars, "version"), "1.10");
    ck_assert_str_eq(ojb_pairs_get(recipe->vars, "answer"), "no");
    ck_assert_str_eq(ojb_pairs_get(recipe->vars, "word"), "null");
    ck_assert_str_eq(nth(recipe, 0)->ref, "0012e45");
    ck_assert_str_eq(nth(recipe, 0)->repo, "git@host:vm.git");
    ck_assert_str_eq(recipe->build.run[0], "one\ntwo\n");
    ck_assert_double_eq(recipe->build.timeout, 5400);
    ck_assert_str_eq(recipe->test.run, "true");
    ck_assert(recipe->test.exclusive && !recipe->test.timeout_fails && service->ready_port);
    ck_assert_double_eq(service->timeout, 30);
    ck_assert_int_eq(recipe->test.harness, OJB_HARNESS_TKG);
    ck_assert_double_eq(recipe->search.rate, 0.05);
    ck_assert_int_eq(recipe->handoff.engine, OJB_ENGINE_OUTSIDE);
    ck_assert_str_eq(recipe->handoff.run, "look");
}
END_TEST

static const char *const refusals[][2] = {
    {"test:\n  run: x\n  timout: 1m",
     "yaml:3: test: unknown key 'timout'; the nearest is 'timeout'"},
    {"biuld:", "unknown key 'biuld'; the nearest is 'build'"},
    {"test: {run: a}\ntest: {run: b}", ":2: duplicate key 'test', first given on line 1"},
    {"test:\n\trun: x", ":2: a tab indents"},
    {"test:\n  run: x\n\tjobs: 2", ":3: a tab indents"},
    {"\n# caf\xe9 noir\n", ":2: not UTF-8"},
    {"```yaml\ntest: {}\n```", ":1: remove the Markdown fence"},
    {"test:\n  run:\u00a0x\n  jobs: 2", ":2: this line has a no-break space"},
    {"test:\n\u00a0\u00a0run: x", "holds a no-break space"},
    {"test:\n  run: \"$A/java\" -version", ":2: a value that starts with a quote"},
    {"test:\n  fail_on: \"\\d+\"", "use single quotes"},
    {"test:\n  run: echo a: b", "needs quotes"},
    {"test:\n  run: ! grep x log", "'!' needs quotes"},
    {"test:\n  run: [ -f x ]", "test.run: expected a single value, not a list"},
    {"test: {run: \"a\\0b\"}", "NUL"},
    {"test: {run: ' '}", "empty"},
    {"test: {}\n---\nbuild: {}", "second YAML document"},
    {"- a", "not a recipe"},
    {"test: &a {env: *a}", "unknown alias"},
    {"test: {jobs: 10x}", "test.jobs: invalid number '10x'"},
    {"test: {exclusive: flase}", "expected true or false"},
    {"test: {harness: junit}", "one of exit, tkg"},
    {"test: {fail_on: '('}", "invalid pattern"},
    {"test: {metric: 'score \\d+'}", "lacks a (group)"},
    {"test: {target: 'a;b'}", "invalid target"},
    {"test: {target: \"a\\n\"}", "invalid target"},
    {"test: {env: {A-B: c}}", "invalid variable name"},
    {"test: {services: [{name: a}]}", "missing key 'run'"},
    {"test: {services: [{name: a, run: x}, {name: A, run: x}]}", "share one variable"},
    {"search: {confidence: 1}", "above 0.5 and below 1"},
    {"search: {confidence: 50%}", "above 0.5 and below 1"},
    {"search: {budget: 0}", "more than 0"},
    {"vars: {a-b: 1, a_b: 2}", "'a-b' and 'a_b' would share"},
    {"vars: {a: {from: b}}", "'b' is not a var"},
    {"vars: {b: 1, a: {from: b, cases: {2: x}}}", "no case for '1'"},
    {"components: {a/b: {repo: x}}", "invalid name 'a/b'"},
    {"components: {a: {path: x}}", "components.a: missing key 'repo'"},
    {"components: {a: {repo: x, path: b/../..}}", "inside the workspace"},
    {"components: {a: {repo: x, ref: --all}}", "invalid ref"},
    {"components: {a: {repo: x}, b: {repo: y, path: ./a/}}", "share the path 'a'"},
    {"components: {a: {repo: '${where}'}}", "'${where}' is not among"},
    {"components: {a: {repo: 'https://token@host/a'}}", "credentials"},
    {"components: {a: {repo: 'ssh://me:word@host/a'}}", "credentials"},
    {"build: {product: /usr}", "inside the workspace"},
    {"build: {prebuilt: [a.tar]}", "expected URL NAME=SHA"},
    {"executor: {partition: x}", "'partition' needs 'kind: slurm'"},
    {"executor: {kind: slurm, test: {job: x}}", "'job' needs 'kind: jenkins'"},
    {"executor: {kind: jenkins, url: 'http://localhost'}", "missing key 'job'"},
    {"triage: {github: {repo: name}}", "OWNER/NAME"},
    {"extends: opnej9", "the nearest preset is 'openj9'"},
    {"extends: gone.yaml", "No such file"},
    {"extends: ./ojbisect.yaml", "a cycle"},
};

START_TEST(mistakes_are_named)
{
    expect_refusal(refusals[_i][0], refusals[_i][1]);
}
END_TEST

START_TEST(limits_hold)
{
    g_autoptr(GString) bomb = g_string_new("a0: &a0 [x, x, x, x]\n");
    g_autofree char *deep = g_strnfill(100000, '[');
    g_autofree char *large = g_strnfill((1 << 20) + 1, '#');

    for (int i = 1; i < 12; i++)
        g_string_append_printf(bomb, "a%d: &a%d [*a%d, *a%d, *a%d]\n", i, i, i - 1, i - 1, i - 1);
    expect_refusal(bomb->str, "counting what aliases repeat");
    expect_refusal(deep, "nested more than 16 deep");
    expect_refusal(large, "too large");
}
END_TEST

START_TEST(aliases_and_merge_keys_work)
{
    g_autoptr(OjbRecipe) recipe =
        parse("components:\n  a: &a {repo: /x, ref: main}\n  b: {<<: *a, repo: /y}\n");

    ck_assert_str_eq(nth(recipe, 1)->ref, "main");
    ck_assert_str_eq(nth(recipe, 1)->repo, "/y");
}
END_TEST

START_TEST(files_merge_and_keep_their_own_folders)
{
    ojb_test_write("site/base.yaml", "components:\n  a: {repo: a, patches: [fix.patch]}\n"
                                     "  b: {repo: b}\n"
                                     "build: {run: [one, two], clean: wipe, product: out}\n"
                                     "executor: {kind: slurm, partition: big}\n");
    g_autoptr(OjbRecipe) recipe = parse("extends: site/base.yaml\n"
                                        "components: {a: {repo: mine}, b: null}\n"
                                        "build: {run: three, clean: ~}\n"
                                        "executor: {kind: local}\n");

    ck_assert_uint_eq(recipe->components->len, 1);
    expect_path(nth(recipe, 0)->repo, "mine");
    expect_path(nth(recipe, 0)->patches[0], "site/fix.patch");
    expect_path(recipe->dir, ".");
    ck_assert_uint_eq(g_strv_length(recipe->build.run), 1);
    ck_assert_ptr_null(recipe->build.clean);
    ck_assert_str_eq(recipe->build.product, "out");
}
END_TEST

START_TEST(a_section_of_comments_removes_nothing)
{
    g_autoptr(OjbRecipe) recipe = parse("extends: tkg\nbuild:\n  # run: x\ntest: null\n");

    ck_assert_str_eq(recipe->build.product, "build/*/images/jdk");
    ck_assert_ptr_null(recipe->test.run);
}
END_TEST

START_TEST(outer_components_come_first)
{
    g_autoptr(OjbRecipe) recipe = parse("components: {c: {repo: x, path: b/c}, bb: {repo: x},\n"
                                        "  b: {repo: x}, top: {repo: x, path: ./}}");
    const char *const order[] = {".", "b", "b/c", "bb"};

    for (unsigned i = 0; i < G_N_ELEMENTS(order); i++)
        ck_assert_str_eq(nth(recipe, i)->path, order[i]);
}
END_TEST

START_TEST(executors_merge_by_side)
{
    g_autoptr(OjbRecipe) recipe =
        parse("executor: {kind: jenkins, url: 'http://localhost', parameters: {A: 1},\n"
              "  build: {kind: local}, test: {job: grind, parameters: {B: '${OJB_TARGET}'}}}");

    ck_assert_int_eq(recipe->build_executor.kind, OJB_EXECUTOR_LOCAL);
    ck_assert_uint_eq(recipe->build_executor.jobs, 1);
    ck_assert_uint_eq(recipe->test_executor.jobs, 8);
    ck_assert_uint_eq(recipe->test_executor.iterations, 25);
    ck_assert_str_eq(ojb_pairs_get(recipe->test_executor.parameters, "A"), "1");
    ck_assert_str_eq(ojb_pairs_get(recipe->test_executor.parameters, "B"), "${OJB_TARGET}");
}
END_TEST

START_TEST(vars_reach_locations_but_no_command)
{
    g_autoptr(OjbRecipe) recipe = parse("extends: openj9\nbuild: {run: 'echo ${jdk}'}");

    ck_assert_str_eq(recipe->build.product, "build/*/images/jdk");
    set(recipe, "vars.jdk", "8");
    ck_assert_has(ojb_recipe_component(recipe, "jcl")->repo, "openjdk-jdk8.git");
    ck_assert_str_eq(recipe->build.product, "build/*/images/j2sdk-image");
    ck_assert_str_eq(recipe->build.run[0], "echo ${jdk}");
}
END_TEST

START_TEST(other_platforms_are_unlikely)
{
    g_autoptr(OjbRecipe) recipe =
        parse("components: {a: {repo: x, unlikely: doc/*,\n"
              "  only_on: {'s390*': [z/*], 'ppc*, power*': p/*, '*_aix': [aix/*]}}}");
    const char *const cases[][2] = {
        {"s390x_linux", "doc/* p/* aix/*"}, {"ppc64_aix", "doc/* z/*"}, {"vax", "doc/*"}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        set(recipe, "vars.platform", cases[i][0]);
        g_autofree char *globs = g_strjoinv(" ", nth(recipe, 0)->unlikely);
        ck_assert_str_eq(globs, cases[i][1]);
    }
}
END_TEST

START_TEST(the_preset_knows_the_platforms)
{
    g_autoptr(OjbRecipe) recipe = load("openj9");

    set(recipe, "vars.platform", "ppc64_aix");
    const char *const *globs = (const char *const *)ojb_recipe_component(recipe, "omr")->unlikely;
    ck_assert(g_strv_contains(globs, "compiler/x/**") && g_strv_contains(globs, "port/zos390/**"));
    ck_assert(!g_strv_contains(globs, "compiler/p/**") && !g_strv_contains(globs, "port/aix*"));
    ck_assert_str_eq(recipe->triage.platforms[0], "ppc64_aix*");

    set(recipe, "vars.platform", NULL);
    ck_assert_has(recipe->triage.platforms[0], "_linux");
    set(recipe, "executor.kind", "slurm");
    ck_assert_ptr_null(recipe->triage.platforms[0]);
}
END_TEST

START_TEST(a_test_says_what_it_needs)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbRecipe) recipe = parse("extends: tkg\ntest: {env: {COMPILE_TESTS: x}}");

    ck_assert(!ojb_recipe_check_test(recipe, &error));
    ck_assert_has(error->message, "missing key 'test.target'");
    set(recipe, "test.target", "name_0");
    ck_assert(ojb_recipe_check_test(recipe, NULL));
    set(recipe, "test.run", "mine");
    ck_assert_int_eq(recipe->test.harness, OJB_HARNESS_EXIT);
    ck_assert_ptr_null(recipe->test.prepare);
    set(recipe, "test.run", NULL);
    ck_assert(!ojb_recipe_check_test(recipe, NULL));
}
END_TEST

START_TEST(a_refused_override_changes_nothing)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbRecipe) recipe = parse("search: {confidence: 0.9, pass_threshold: 0.8}");

    ck_assert(!ojb_recipe_set(recipe, "search.confidence", "0.2", "--confidence", &error));
    ck_assert(g_str_has_prefix(error->message, "--confidence: invalid confidence '0.2'"));
    ck_assert_double_eq(recipe->search.confidence, 0.9);
    ck_assert(!ojb_recipe_check(recipe, NULL));
    set(recipe, "search.runs", "20");
    ck_assert(ojb_recipe_check(recipe, NULL));
}
END_TEST

START_TEST(a_stored_recipe_needs_no_file)
{
    g_autoptr(GError) error = NULL;
    ojb_test_write("${odd}/r.yaml", "extends: openj9\nvars: {name: vm, jdk: 8}\n"
                                    "components: {omr: {repo: '${name}'}}\n");
    g_autoptr(OjbRecipe) recipe = load("${odd}/r.yaml");
    g_autoptr(json_t) stored = ojb_recipe_to_json(recipe);

    ck_assert_int_eq(unlink("${odd}/r.yaml"), 0);
    g_autoptr(OjbRecipe) restored = ojb_recipe_from_json(stored, &error);
    ck_assert_ok(restored);
    g_autoptr(OjbRecipe) copy = ojb_recipe_copy(restored);
    g_autoptr(json_t) again = ojb_recipe_to_json(copy);
    ck_assert(json_equal(stored, again));
    expect_path(ojb_recipe_component(copy, "omr")->repo, "${odd}/vm");
    ck_assert_str_eq(copy->build.product, recipe->build.product);
    ck_assert_ptr_null(ojb_recipe_from_json(json_null(), NULL));
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, an_empty_recipe_has_the_defaults);
    tcase_add_test(tests, values_read_as_people_write_them);
    tcase_add_loop_test(tests, mistakes_are_named, 0, G_N_ELEMENTS(refusals));
    tcase_add_test(tests, limits_hold);
    tcase_add_test(tests, aliases_and_merge_keys_work);
    tcase_add_test(tests, files_merge_and_keep_their_own_folders);
    tcase_add_test(tests, a_section_of_comments_removes_nothing);
    tcase_add_test(tests, outer_components_come_first);
    tcase_add_test(tests, executors_merge_by_side);
    tcase_add_test(tests, vars_reach_locations_but_no_command);
    tcase_add_test(tests, other_platforms_are_unlikely);
    tcase_add_test(tests, the_preset_knows_the_platforms);
    tcase_add_test(tests, a_test_says_what_it_needs);
    tcase_add_test(tests, a_refused_override_changes_nothing);
    tcase_add_test(tests, a_stored_recipe_needs_no_file);
}

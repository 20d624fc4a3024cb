#include "ojbisect/render/document.h"

#include "ojbisect/render/render.h"

#include "suite.h"

static const char *const markdown_cases[][2] = {
    {"plain words, 1.5 of them", "plain words, 1.5 of them"},
    {"ask @someone about #12 or GH-13", "ask `@someone` about `#12` or `GH-13`"},
    {"see www.example.org :+1:", "see `www.example.org` `:+1:`"},
    {"<b>*a*</b> &commat;b", "\\<b\\>\\*a\\*\\</b\\> \\&commat;b"},
    {"`@a`", "`` `@a` ``"},
    {"@a|b c|d", "`@a\\|b` c\\|d"},
    {"- item", "\\- item"},
    {"12. item", "12\\. item"},
    {"    indented\n# title", "indented `#` title"},
    {"\x1b[1m\xff", "\\\\x1b\\[1m\xef\xbf\xbd"},
};

START_TEST(any_text_is_one_line_of_plain_markdown)
{
    g_autofree char *markdown = ojb_render_markdown_text(markdown_cases[_i][0]);

    ck_assert_str_eq(markdown, markdown_cases[_i][1]);
}
END_TEST

START_TEST(a_command_cannot_close_its_fence)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(0);

    ojb_doc_row(doc, OJB_BLOCK_STEPS);
    ojb_doc_text(doc, "Run:");
    ojb_doc_put(doc, OJB_SPAN_COMMAND, "echo '\n```\n@a'");
    g_autofree char *markdown = ojb_doc_to_markdown(doc, 1000);
    ck_assert_str_eq(markdown, "Run:\n\n````sh\necho '\n```\n@a'\n````\n");
}
END_TEST

START_TEST(only_web_addresses_become_links)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(0);
    g_autoptr(GString) html = g_string_new(NULL);

    ojb_doc_row(doc, OJB_BLOCK_LINES);
    ojb_doc_span(doc, (OjbSpan){.text = "a", .url = "javascript:x()"});
    ojb_doc_span(doc, (OjbSpan){.text = "<b>", .url = "https://example.org/a\") b"});
    ojb_doc_append_html(doc, html);
    ck_assert_str_eq(html->str,
                     "<p>a<a href=\"https://example.org/a%22%29%20b\">&lt;b&gt;</a></p>\n");
}
END_TEST

START_TEST(columns_line_up_and_omitted_rows_are_counted)
{
    static const char *const hosts[] = {"東京", "a\tb\nc", "x", "y"};
    g_autoptr(OjbDoc) doc = ojb_doc_new(2);

    ojb_doc_table(doc, "Host|Runs");
    for (size_t i = 0; i < G_N_ELEMENTS(hosts); i++) {
        if (!ojb_doc_table_row(doc))
            continue;
        ojb_doc_put(doc, OJB_SPAN_QUOTE, hosts[i]);
        ojb_doc_put(doc, OJB_SPAN_TEXT, "1");
    }
    g_autofree char *text = ojb_doc_to_text(doc);
    ck_assert_str_eq(text, "Host   Runs\n東京   1\na b c  1\n(2 more not shown)\n");
}
END_TEST

START_TEST(a_long_quotation_is_cut_between_characters)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(0);
    g_autoptr(GString) subject = g_string_new(NULL);

    for (unsigned i = 0; i < 1000; i++)
        g_string_append(subject, "é");
    ojb_doc_row(doc, OJB_BLOCK_LINES);
    ojb_doc_add(doc, OJB_SPAN_QUOTE, subject->str);
    g_autofree char *text = ojb_doc_to_text(doc);
    ck_assert(g_str_has_suffix(text, "é…\n"));
    ck_assert_int_lt(g_utf8_strlen(text, -1), 200);
}
END_TEST

START_TEST(hidden_folders_leave_no_trace)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(0);

    ojb_doc_hide(doc, "/srv/a+b");
    ojb_doc_row(doc, OJB_BLOCK_LINES);
    ojb_doc_text(doc, "in /srv/a+b/x, not /srv/a+bc");
    ojb_doc_add(doc, OJB_SPAN_PATH, "/elsewhere/log");
    g_autofree char *text = ojb_doc_to_text(doc);
    ck_assert_str_eq(text, "in …/x, not /srv/a+bc\n");
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_loop_test(tests, any_text_is_one_line_of_plain_markdown, 0,
                        G_N_ELEMENTS(markdown_cases));
    tcase_add_test(tests, a_command_cannot_close_its_fence);
    tcase_add_test(tests, only_web_addresses_become_links);
    tcase_add_test(tests, columns_line_up_and_omitted_rows_are_counted);
    tcase_add_test(tests, a_long_quotation_is_cut_between_characters);
    tcase_add_test(tests, hidden_folders_leave_no_trace);
}

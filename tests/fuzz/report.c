/* Any bytes as a failure report. A form feed ends the report, then the log of the good build. */

#include "ojbisect/issue/issue.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_sha(const OjbFact *end)
{
    if (!end->value)
        return;
    const size_t length = strspn(end->value, "0123456789abcdef");
    g_assert_true(length >= 7 && length <= 64 && !end->value[length] && end->from.line > 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(OjbIssueReader) reader = ojb_issue_reader_new();

    for (OjbTextRole role = 0; size > 0; role++) {
        const uint8_t *end = role < OJB_TEXT_BAD_BUILD ? memchr(data, '\f', size) : NULL;
        const size_t length = end ? (size_t)(end - data) + 1 : size;

        ojb_issue_reader_begin(reader, "input", role);
        ojb_issue_reader_feed(reader, (const char *)data, length);
        data += length;
        size -= length;
    }
    g_autoptr(OjbIssueFacts) report = ojb_issue_reader_finish(reader);
    g_autofree char *text = ojb_issue_describe(report);
    g_autoptr(json_t) json = ojb_issue_to_json(report);

    g_assert_true(json && g_str_has_suffix(text, "\n") && !strchr(text, '\033'));
    g_assert_cmpuint(report->rate.failures, <=, report->rate.runs);
    for (unsigned i = 0; i < report->ranges->len; i++) {
        const OjbIssueRange *range = report->ranges->pdata[i];

        g_assert_true(ojb_target_is_plain(range->component));
        g_assert_true(!range->conflict || (!range->good.value && !range->bad.value));
        check_sha(&range->good);
        check_sha(&range->bad);
    }
    for (unsigned i = 0; i < report->tests->len; i++)
        g_assert_true(ojb_target_is_plain(((OjbFact *)report->tests->pdata[i])->value));
    return 0;
}

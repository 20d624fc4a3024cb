#pragma once

/*
 * The text with its releases and dates in plain forms. A link to a release and the name of an
 * archive give way to the release or the date in them, and a date starts with its year.
 */
char *ojb_respell_versions(const char *text);

/* Completion scripts. Components depend on the recipe, so the scripts ask the program for them. */

#include "generate.h"

#include "ojbisect/hunt/hunt.h"

/*
 * The literal words of a form: the lower-case ones of "list|import FILE", or the presets or stages.
 */
static char *choices_in(const char *form)
{
    g_auto(GStrv) alternatives = g_strsplit(form, "|", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (char **alternative = alternatives; *alternative; alternative++) {
        char *word = *alternative + strspn(*alternative, " [");

        if (strcmp(word, "PRESET") == 0) {
            g_auto(GStrv) presets = ojb_recipe_presets();

            g_strv_builder_addv(builder, (const char **)presets);
        } else if (strcmp(word, "STAGE") == 0) {
            g_strv_builder_addv(builder, (const char **)ojb_stage_names);
        } else if (g_ascii_islower(*word) && g_ascii_islower(form[strspn(form, "[")])) {
            word[strspn(word, G_CSET_a_2_z G_CSET_DIGITS "-")] = '\0';
            g_strv_builder_add(builder, word);
        }
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return g_strjoinv(" ", words);
}

/* The form of an option's value, as the usage spells it out, if it does. NULL for a flag. */
static char *value_form(const OjbCommand *command, const OjbOption *option)
{
    g_autofree char *name = g_strconcat("--", option->name, " ", NULL);
    const char *found = strstr(command->usage, name);
    const char *spelled = found ? found + strlen(name) : "";

    return g_ascii_islower(*spelled) ? g_strndup(spelled, strcspn(spelled, " ]"))
                                     : g_strdup(option->value);
}

static bool takes_path(const char *form)
{
    return strstr(form, "FILE") || strstr(form, "DIR") || strstr(form, "CMD");
}

static GPtrArray *shown_commands(void)
{
    GPtrArray *commands = ojb_commands();

    for (unsigned i = commands->len; i > 0; i--) {
        if (((const OjbCommand *)commands->pdata[i - 1])->hidden)
            g_ptr_array_remove_index(commands, i - 1);
    }
    return commands;
}

static const char bash_script[] =
    "# bash completion for ojbisect\n"
    "_ojbisect() {\n"
    "  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]}\n"
    "  local commands='%s' command=run\n"
    "  local options words ranges= paths=1 i recipe=()\n"
    "  for ((i = COMP_CWORD - 1; i > 0; i--)); do\n"
    "    case ${COMP_WORDS[i-1]} in\n"
    "      --recipe) recipe=(--recipe \"${COMP_WORDS[i]}\") ;;\n"
    "      *) [[ \" $commands \" == *\" ${COMP_WORDS[i]} \"* ]] && command=${COMP_WORDS[i]} ;;\n"
    "    esac\n"
    "  done\n"
    "  case $command in\n"
    "%s"
    "  esac\n"
    "  if [[ $word == -* ]]; then\n"
    "    words=$options paths=\n"
    "    [[ $ranges ]] && words+=\" $(\"$1\" generate components \"${recipe[@]}\" 2>/dev/null)\"\n"
    "    ((COMP_CWORD == 1)) && words+=' --version'\n"
    "  elif ((COMP_CWORD == 1)); then\n"
    "    words=$commands paths=\n"
    "  fi\n"
    "  mapfile -t COMPREPLY < <(compgen -W \"$words\" ${paths:+-f} -- \"$word\")\n"
    "}\n"
    "complete -o filenames -F _ojbisect ojbisect\n";

static void add_bash_case(GString *cases, const OjbCommand *command)
{
    g_autoptr(GPtrArray) options = ojb_command_options(command);
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GString) values = g_string_new(NULL);
    g_autofree char *words = choices_in(command->usage);

    for (unsigned i = 0; i < options->len; i++) {
        const OjbOption *option = options->pdata[i];
        g_autofree char *form = value_form(command, option);
        g_autofree char *choices = form ? choices_in(form) : NULL;

        g_string_append_printf(names, " --%s", option->name);
        if (form)
            g_string_append_printf(values, "        --%s) words='%s' paths=%s ;;\n", option->name,
                                   choices, takes_path(form) ? "1" : "");
    }
    g_string_append_printf(cases,
                           "    %s)\n"
                           "      options='%s' ranges=%s\n"
                           "      case $previous in\n%s"
                           "        %s) words='%s' paths=%s ;;\n"
                           "      esac ;;\n",
                           command->name, names->str + 1, command->takes_ranges ? "1" : "",
                           values->str, command->name, words,
                           !*words && command->max_words && takes_path(command->usage) ? "1" : "");
}

char *ojb_generate_bash(void)
{
    g_autoptr(GPtrArray) commands = shown_commands();
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GString) cases = g_string_new(NULL);

    for (unsigned i = 0; i < commands->len; i++) {
        const OjbCommand *command = commands->pdata[i];

        g_string_append_printf(names, "%s%s", i ? " " : "", command->name);
        add_bash_case(cases, command);
    }
    return g_strdup_printf(bash_script, names->str, cases->str);
}

static const char zsh_script[] =
    "#compdef ojbisect\n"
    "local command=run program=$words[1] ranges= recipe=${words[(I)--recipe]}\n"
    "local -a specs components commands=(\n%s)\n"
    "if (( CURRENT == 2 )) && [[ $words[2] != -* ]]; then\n"
    "  _describe command commands\n"
    "  return\n"
    "elif [[ $words[2] != -* ]]; then\n"
    "  command=$words[2]\n"
    "  shift words\n"
    "  (( CURRENT--, recipe = recipe > 0 ? recipe - 1 : 0 ))\n"
    "fi\n"
    "case $command in\n%sesac\n"
    "if [[ -n $ranges ]]; then\n"
    "  (( recipe )) && components=(--recipe ${(Q)words[recipe+1]})\n"
    "  components=($($program generate components $components 2>/dev/null))\n"
    "  specs+=(${^components}'=[the range of this component]:GOOD..BAD: ')\n"
    "fi\n"
    "_arguments : $specs\n";

static void add_quoted(GString *script, const char *indent, const char *text)
{
    g_autofree char *quoted = g_shell_quote(text);

    g_string_append_printf(script, "%s%s\n", indent, quoted);
}

/* The end of a specification for _arguments: a label and what to offer. */
static char *zsh_action(const char *label, const char *form)
{
    g_autofree char *choices = choices_in(form);

    if (*choices && takes_path(form))
        return g_strdup_printf(":%s:{compadd %s; _files}", label, choices);
    if (*choices)
        return g_strdup_printf(":%s:(%s)", label, choices);
    return g_strdup_printf(":%s:%s", label, takes_path(form) ? "_files" : "()");
}

static void add_zsh_case(GString *cases, const OjbCommand *command)
{
    g_autoptr(GPtrArray) options = ojb_command_options(command);

    g_string_append_printf(cases, "  %s) ranges=%s specs=(\n", command->name,
                           command->takes_ranges ? "1" : "");
    for (unsigned i = 0; i < options->len; i++) {
        const OjbOption *option = options->pdata[i];
        g_autoptr(GString) help = g_string_new(option->help);
        g_autofree char *form = value_form(command, option);
        g_autofree char *action = form ? zsh_action(option->name, form) : NULL;

        g_string_replace(help, "]", "\\]", 0);
        g_autofree char *spec =
            g_strconcat("*--", option->name, action ? "=[" : "[", help->str, "]", action, NULL);
        add_quoted(cases, "    ", spec);
    }
    if (command->max_words > 0) {
        g_autofree char *action = zsh_action("argument", command->usage);
        g_autofree char *spec = g_strconcat("*", action, NULL);

        add_quoted(cases, "    ", spec);
    }
    g_string_append(cases, "  ) ;;\n");
}

char *ojb_generate_zsh(void)
{
    g_autoptr(GPtrArray) commands = shown_commands();
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GString) cases = g_string_new(NULL);

    for (unsigned i = 0; i < commands->len; i++) {
        const OjbCommand *command = commands->pdata[i];
        g_autofree char *entry = g_strconcat(command->name, ":", command->summary, NULL);

        add_quoted(names, "  ", entry);
        add_zsh_case(cases, command);
    }
    return g_strdup_printf(zsh_script, names->str, cases->str);
}

# Runs a command so that a run's JVM options reach the VM under test, and no other. It needs only
# a POSIX shell, as the machine may be a remote one.
#
#   $1       the command
#   $2       a folder to make for the JDK's links, or nothing if the product is no JDK
#   $3       the variable for options other than the JIT's
#   $4...    the variables that may name the product
#
# The options are in OJB_TR_OPTIONS, OJB_TR_OPTIONS_AOT and OJB_JAVA_OPTIONS. They take two ways.
# The environment reaches a VM however it is started. But a harness may be a VM itself, and may
# clear or overwrite the environment. So the command also gets a JDK made of links, whose bin/java
# takes the options away from a harness and gives them back to any other VM.

ojb_functions='
# Takes the text $2 out of the variable $1, whose items are separated by $3.
ojb_remove() {
    eval "ojb_value=\$3\$$1\$3"
    case $2:$ojb_value in
    ?*:*"$3$2$3"*)
        ojb_value=${ojb_value%%"$3$2$3"*}$3${ojb_value#*"$3$2$3"}
        ojb_value=${ojb_value#"$3"}
        ojb_value=${ojb_value%"$3"}
        if [ -n "$ojb_value" ]; then export "$1=$ojb_value"; else unset "$1"; fi
        ;;
    esac
}

# Puts it at the end instead, where it wins.
ojb_append() {
    [ -n "$2" ] || return 0
    ojb_remove "$@"
    eval "ojb_value=\$$1"
    export "$1=${ojb_value:+$ojb_value$3}$2"
}

ojb_add_jit_options() {
    ojb_append TR_Options "$OJB_TR_OPTIONS" ,
    ojb_append TR_OptionsAOT "$OJB_TR_OPTIONS_AOT" ,
    # The VM would announce these variables, and some harnesses judge a test by its output.
    [ -z "$OJB_TR_OPTIONS$OJB_TR_OPTIONS_AOT" ] || export TR_silentEnv=1
}
'

ojb_launcher='
ojb_is_harness() {
    # These are what TKG itself runs around each test. It starts some while make reads its files,
    # when only the variables of the outer make are set.
    ojb_tkg=${TKG_ITERATIONS:-${MAKELEVEL:+$TEST_JDK_HOME}}
    case ${ojb_tkg:+TKG}:$OJB_BELOW_VM:$* in
    TKG::-version | "TKG::-XshowSettings:properties -version" | TKG::-Xshareclasses:*destroyAll)
        return 0
        ;;
    esac
    for ojb_word; do
        case $ojb_before:$ojb_word in
        -jar:*jtreg.jar | *:com.sun.javatest.regtest.Main)
            # Without -jdk, jtreg tests this JDK, or else the one that it runs on.
            export JAVA_HOME="${JAVA_HOME:-$ojb_jdk}"
            return 0
            ;;
        -jar:*cmdlinetester.jar | *:com.sun.javatest.regtest.agent.Get* | \
            *:org.testKitGen.* | *:org.openj9.envInfo.* | \
            *:net.adoptopenjdk.stf.runner.StfRunner | *:org.apache.tools.ant.launch.Launcher)
            return 0
            ;;
        esac
        ojb_before=$ojb_word
    done
    return 1
}

ojb_remove TR_Options "$OJB_TR_OPTIONS" ,
ojb_remove TR_OptionsAOT "$OJB_TR_OPTIONS_AOT" ,
ojb_remove "$ojb_variable" "$OJB_JAVA_OPTIONS" " "
if [ "${ojb_program##*/}" = java ] && ! ojb_is_harness "$@"; then
    ojb_add_jit_options
    set -f
    for ojb_word in $OJB_JAVA_OPTIONS; do
        # Some options, such as an agent, must not be given twice.
        case " $* " in
        *" $ojb_word "*) ;;
        *) ojb_append _JAVA_OPTIONS "$ojb_word" " " ;;
        esac
    done
    printf "%s\n" "$*" >>"$OJB_FILES/vms"
fi
export OJB_BELOW_VM=1
exec "$ojb_program" "$@"
'

# Writes the launcher $1 of the JDK. It holds its own values, as its environment may be empty.
ojb_write_launcher() {
    [ -x "$OJB_PRODUCT/$1" ] || return 0
    mkdir -p "$ojb_jdk/${1%/*}" && {
        echo '#!/bin/sh'
        printf '%s\n' "ojb_program=$OJB_PRODUCT/$1" "ojb_jdk=$ojb_jdk" "ojb_variable=$ojb_variable" \
            "OJB_FILES=$OJB_FILES" "OJB_TR_OPTIONS=$OJB_TR_OPTIONS" \
            "OJB_TR_OPTIONS_AOT=$OJB_TR_OPTIONS_AOT" "OJB_JAVA_OPTIONS=$OJB_JAVA_OPTIONS" |
            sed "s/'/'\\\\''/g; s/=/='/; s/\$/'/"
        printf '%s\n' "$ojb_functions$ojb_launcher"
    } >"$ojb_jdk/$1" && chmod +x "$ojb_jdk/$1"
}

# Links to whatever the folder $1 of the JDK still lacks.
ojb_link_rest() {
    ojb_folder=$1
    [ -d "$ojb_jdk/$ojb_folder" ] && [ ! -h "$ojb_jdk/$ojb_folder" ] || return 0
    set --
    for ojb_path in "$OJB_PRODUCT/$ojb_folder"/*; do
        [ -e "$ojb_jdk/$ojb_folder/${ojb_path##*/}" ] || set -- "$@" "$ojb_path"
    done
    [ $# = 0 ] || ln -s "$@" "$ojb_jdk/$ojb_folder"
}

# Makes the variable $1 name the JDK of links wherever it names the product.
ojb_redirect() {
    eval "ojb_rest=\$$1/"
    ojb_value=
    while [ "${ojb_rest#*"$ojb_product"/}" != "$ojb_rest" ]; do
        ojb_value=$ojb_value${ojb_rest%%"$ojb_product"/*}$ojb_jdk/
        ojb_rest=${ojb_rest#*"$ojb_product"/}
    done
    [ -z "$ojb_value" ] && return 0
    ojb_value=$ojb_value$ojb_rest
    export "$1=${ojb_value%/}"
}

eval "$ojb_functions"
ojb_command=$1 ojb_jdk=$2 ojb_variable=$3 ojb_product=$OJB_PRODUCT
shift 3
ojb_add_jit_options
ojb_append "$ojb_variable" "$OJB_JAVA_OPTIONS" ' '
if [ -n "$ojb_jdk" ]; then
    # Status 127 says that the test did not run.
    mkdir -p "$ojb_jdk" || exit 127
    for ojb_name in bin/java bin/jitserver jre/bin/java jre/bin/jitserver Contents/Home/bin/java; do
        ojb_write_launcher "$ojb_name" || exit 127
    done
    for ojb_name in bin jre/bin jre Contents/Home/bin Contents/Home Contents .; do
        ojb_link_rest "$ojb_name" || exit 127
    done
    for ojb_name in OJB_PRODUCT JAVA_HOME PATH "$@"; do
        ojb_redirect "$ojb_name"
    done
fi
exec /bin/sh -c "$ojb_command"

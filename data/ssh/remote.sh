# The ssh executor's half on the remote host. Every connection sends these functions to `sh`, and
# then calls them. They use only what POSIX promises, since the host may run AIX or z/OS.

# A login script may print anything, so our replies are marked.
reply() {
	printf '\n@ojbisect %s\n' "$*"
}

# enter_root FOLDER: replies with its absolute path.
enter_root() {
	mkdir -p "$1/stamps" && cd "$1" || exit
	reply "$(pwd)"
}

is_listening() {
	if [ -r /proc/net/tcp ]; then
		grep -qs ":$(printf %04X "$1") [0-9A-F:]* 0A " /proc/net/tcp /proc/net/tcp6
	else
		netstat -an | grep -qi "[.:]$1 .*listen"
	fi
}

# free_port PORT...: replies with the first on which nothing listens.
free_port() {
	for port; do
		is_listening "$port" || break
	done
	reply "$port"
}

# show_stamp FILE: a stamp holds the checksum of the listing that a copy was last made from.
show_stamp() {
	stamp=
	[ ! -f "$1" ] || read -r stamp <"$1"
	reply "$stamp"
}

# remove PATH...: tests leave read-only folders, which rm alone cannot empty.
remove() {
	rm -rf "$@" 2>/dev/null && return
	chmod -R u+rwx "$@" 2>/dev/null
	rm -rf "$@"
}

# stamp FILE CHECKSUM COPY: from now on, a file that is newer than the stamp has been written to.
# Our clock may be ahead of this one, so none may be newer to begin with.
stamp() {
	: >"$1"
	find "$3" ! -type l -newer "$1" -exec touch -r "$1" {} +
	echo "$2" >"$1"
}

# mark_start JOB
mark_start() {
	: >"$1/started"
}

# check_copy ROOT COPY STAMP JOB: reports a copy that was written to, and has it sent again. If
# another job has done so since this one started, then this one ran on that copy too.
check_copy() {
	written=$(cd "$1" && find "$2" ! -type l -newer "$3" 2>/dev/null | tail -n 1)
	if [ -n "$written" ]; then
		remove "$1/$3"
		reply "spoiled $written" >&4
	elif [ ! -f "$1/$3" ] || [ -n "$(find "$1/$3" -newer "$1/$4/started")" ]; then
		reply spoiled >&4
	fi
}

# duplicate FROM TO
duplicate() {
	mkdir -p "${2%/*}" && cp -RPp "$1" "$2"
}

# replace FROM TO: unlike mv alone, it does not follow a link to a folder.
replace() {
	rm -f "$2" && mv "$1" "$2"
}

# offer PATH...: replies with those that exist.
offer() {
	for path; do
		[ ! -e "$path" ] || reply "$path"
	done
}

# expand GLOB: offers what matches.
expand() {
	IFS=
	# shellcheck disable=SC2086 # it is a glob
	offer $1
	unset IFS
}

# search FOLDER GLOB: offers the files of that name at any depth.
search() {
	find "$1" -type f -name "$2" 2>/dev/null | while read -r found; do
		offer "$found"
	done
}

# signal_marked SIGNAL MARK: finds by their environment the daemons that left our process group.
signal_marked() {
	grep -ls "OJB_SSH_MARK=$2" /proc/[0-9]*/environ | while read -r file; do
		pid=${file#/proc/}
		kill "-$1" "${pid%/environ}"
	done 2>/dev/null
}

# sshd gives each connection a process group of its own, so `kill 0` reaches nobody else.
stop_everything() {
	trap '' TERM
	(
		exec >/dev/null 2>&1 3<&- 4>&-
		kill -TERM 0
		signal_marked TERM "$mark"
		sleep 2
		signal_marked KILL "$mark"
		kill -KILL 0
	) &
}

# The watchers below outlive a test's own `kill 0`. Descriptor 3 is the connection's input, and
# descriptor 4 is where ojbisect reads what happened.
watch() {
	(
		trap '' TERM
		exec >/dev/null 2>&1
		"$@"
	) &
	watchers="$watchers $!"
}

# The input ends when ojbisect gives the job up, or when the connection is lost.
await_hangup() {
	read -r _ <&3
	trap '' PIPE
	reply abandoned >&4
	spoil
	abandon
	stop_everything
}

# sshd notices a dead network only when it has something to send.
keep_talking() {
	while sleep 30 3<&- 4>&-; do
		echo >&4
	done
}

await_timeout() {
	sleep "$1" 3<&- 4>&- || return
	reply timeout >&4
	spoil
	stop_everything
}

await_port() {
	until is_listening "$1"; do
		sleep 0.1 || sleep 1
	done
	reply listening >&4
}

# begin MARK: prepares this shell to run commands. The caller defines `spoil`, which marks what a job
# that is cut short may have half written, and `abandon`, which removes what nobody will fetch.
begin() {
	mark=$1
	watchers=
	exec 3<&0 4>&2 </dev/null 2>&1
	trap : TERM INT HUP PIPE
	watch await_hangup
	watch keep_talking
}

processors() {
	getconf _NPROCESSORS_ONLN 2>/dev/null || getconf NPROCESSORS_ONLN 2>/dev/null || echo 1
}

make_load() {
	count=$(processors)
	while [ "$count" -gt 0 ]; do
		OJB_SSH_MARK=$mark sh -c 'while :; do :; done' >/dev/null 2>&1 3<&- 4>&- &
		count=$((count - 1))
	done
}

# run COMMAND...: runs them in order, until one fails. The caller defines `enter`, which sets the
# job's folder and variables in a subshell, so that a job's PATH does not reach these functions.
run() {
	for command; do
		(enter && OJB_SSH_MARK=$mark exec /bin/sh -c "$command") 3<&- 4>&- || return
	done
}

# A command that starts a daemon and ends with 0 has not failed, so the connection stays.
serve() {
	run "$1" && wait
}

# finish STATUS: the status is a reply, because ssh uses 255 for its own failures.
finish() {
	reply "exit $1" >&4
	# shellcheck disable=SC2086 # a list of numbers
	kill -KILL $watchers 2>/dev/null
	stop_everything
	exit
}

# check_host FOLDER: replies with what is wrong, or with nothing.
check_host() {
	if ! command -v tar >/dev/null; then
		reply "it has no tar"
	elif ! mkdir -p "$1" 2>/dev/null || [ ! -w "$1" ]; then
		reply "the folder '$1' cannot be written; set executor.dir"
	else
		reply
	fi
}

# watch.sh build|run COMMAND...: runs the commands, until one fails, with the library beside this
# script preloaded. It runs on the job's host, where that library may not load.

kind=$1
shift
here=${0%/*}
preload=$here/watch.so${LD_PRELOAD:+ $LD_PRELOAD}

holds() {
	case $2/ in "$1"/*) ;; *) return 1 ;; esac
}

# What build.clean has removed needs no hiding, which lets a recipe do without it.
choose_hidden() {
	if [ -e "$kept" ]; then
		chmod -R u+rwx "$kept"
		rm -rf "$kept"
	fi
	[ -s "$here/hide" ] && mkdir "$kept" || return
	while IFS= read -r line; do
		path=${line#? }
		if [ -e "$path" ] || [ -h "$path" ]; then
			holds "$path" "$workspace" || holds "$path" "$OJB_RECIPE_DIR" || printf '%s\n' "$line"
		fi
	done <"$here/hide" >"$kept/hidden"
}

# Files that changed where an unwatched program was sent count as edited. Searching all of the
# home folder would take too long, and find what other processes have written.
note_handed() {
	sed -n 's/^X //p' "$here/trace" | while IFS= read -r path; do
		holds "${path%/}" "$HOME" || holds "${path%/}" "$workspace" ||
			find "$path" -xdev ! -type d -cnewer "$here/began" -printf 'E %p\n'
	done >"$here/part"
	cat "$here/part" >>"$here/trace"
}

# Prints a checksum for each file that builds have left outside, and for each stand-in.
add_up() {
	# shellcheck disable=SC2016 # the inner shell expands it
	{
		sed -n 's/^[NOWETP] //p' "$here/trace"
		sed 's/^. //' "$here/watched"
		printf '%s\n' "$kept/files"
	} | LC_ALL=C sort -u | tr '\n' '\0' |
		xargs -0 sh -c 'find "$@" -type f -print0 -o -type l -fprintf /dev/fd/3 "to:%l %p\n"' sh |
		LC_ALL=C sort -zu | xargs -0 -r cksum
}

# Linux complains of a library that it cannot load, and other systems may ignore it.
complaint=$(LD_PRELOAD=$here/watch.so /bin/sh -c : 2>&1 || echo failed)
if [ -f /proc/self/maps ] && [ -z "$complaint" ]; then
	: >"$here/trace"
	: >"$here/seen"
else
	preload=
fi

if [ "$kind" = run ]; then
	[ -z "$preload" ] || export LD_PRELOAD="$preload"
	exec /bin/sh -c "$1"
fi

unset OJB_FILES
if [ -n "$preload" ]; then
	workspace=$(cd -P .. && pwd)
	kept=$workspace/.outside
	[ ! -e "$here/hide" ] || choose_hidden
	[ ! -f "$kept/hidden" ] || cp "$kept/hidden" "$here/hidden"
	: >"$here/began"
	ln -s "$workspace" "$here/workspace"
fi
for command; do
	(
		[ -z "$preload" ] || export LD_PRELOAD="$preload"
		exec /bin/sh -c "$command"
	)
	status=$?
	[ "$status" = 0 ] || break
done
if [ -n "$preload" ]; then
	{
		note_handed
		add_up 3>>"$here/links" >"$here/part"
		printf 'stand-ins %s\n' "$kept/files" | cat - "$here/links" "$here/part" >"$here/all"
		mv "$here/all" "$here/sums"
		rm "$here/workspace"
		# After a failure, freeing space could hide that the disk was full.
		[ "$status" != 0 ] || rm "$here/seen"
	} 2>/dev/null
fi
exit "$status"

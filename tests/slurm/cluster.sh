#!/bin/bash
# cluster.sh DIR COMMAND...
#
# Starts a Slurm controller and the nodes n1, n2 and n3, runs the command, and ends them all. It
# needs root. The cluster gets network and process namespaces of its own, so it can reach nothing
# and leaves nothing behind. Status 77 means that it cannot start on this machine.
set -euo pipefail

cannot_start() {
	echo "$*" >&2
	exit 77
}

isolate=(unshare --net --uts --pid --fork --kill-child --mount-proc)
if [ $$ != 1 ]; then
	for program in munged slurmctld slurmd sbatch ip unshare; do
		command -v $program >/dev/null || cannot_start "$program is not installed"
	done
	"${isolate[@]}" true 2>/dev/null || cannot_start "namespaces cannot be made (this needs root)"
	exec "${isolate[@]}" "$0" "$@"
fi

mkdir -p "$1"
dir=$(realpath "$1")
shift
export SLURM_CONF=$dir/slurm.conf
sed "s|@DIR@|$dir|" "$(dirname "$0")/slurm.conf.in" >"$SLURM_CONF"

hostname localhost
ip link set lo up
# With 127.0.0.1 alone, getaddrinfo() takes the machine to have no IPv4 and resolves nothing.
ip address add 127.0.0.2/8 dev lo

start() {
	"$@" || cannot_start "$1 did not start: see the logs in $dir"
}

install -m 600 <(head -c 64 /dev/urandom) "$dir/munge.key"
start munged --force --key-file="$dir/munge.key" --socket="$dir/munge.socket" \
	--log-file="$dir/munge.log" --pid-file="$dir/munge.pid" --seed-file="$dir/munge.seed"
start slurmctld
for node in n1 n2 n3; do
	mkdir -p "$dir/$node"
	start slurmd -N $node
done

until [ "$(sinfo --noheader --states=idle --format=%D 2>/dev/null)" = 3 ]; do
	[ $SECONDS -lt 40 ] || cannot_start "the nodes did not register: see the logs in $dir"
	sleep 0.2
done
"$@"

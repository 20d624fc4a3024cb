# shellcheck shell=bash disable=SC2034
# What the scripts share. Sourcing it moves to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# As A|B, either will do, and A is the one to install.
build_packages=(
	gcc libc6-dev meson ninja-build 'pkgconf|pkg-config' git ca-certificates libglib2.0-dev
	libgit2-dev 'libcurl4-openssl-dev|libcurl4-gnutls-dev' libsqlite3-dev libyaml-dev
	libjansson-dev libarchive-dev
)
test_packages=(
	check git-lfs make procps python3-pytest python3-pytest-xdist python3-jsonschema python3-yaml
	chromium cmark-gfm default-jdk-headless groff-base zsh
	openssh-client openssh-server
)
lint_packages=(check clang-format clang-tidy shellcheck mypy)
fuzz_packages=(clang libclang-rt-dev)
packaging_packages=(build-essential debhelper fakeroot xz-utils)
# Only root can start the tests' Slurm cluster. Without it they are skipped, and say so.
[ "$(id -u)" != 0 ] || test_packages+=(slurmctld slurmd slurm-client munge iproute2 hostname)

say() {
	printf '== %s\n' "$*" >&2
}

is_installed() {
	# shellcheck disable=SC2086 # splits the alternatives
	[[ $'\n'$(dpkg-query -W -f '${db:Status-Status}\n' ${1//|/ } 2>/dev/null) == *$'\ninstalled'* ]]
}

# install_packages NAME...: those that are missing.
install_packages() {
	local name missing=() as_root=()
	if ! command -v apt-get >/dev/null; then
		say "no apt here, so make sure that you have the like of these Debian packages: ${*%%|*}"
		return
	fi
	for name; do
		is_installed "$name" || missing+=("${name%%|*}")
	done
	[ ${#missing[@]} != 0 ] || return 0
	if [ "$(id -u)" != 0 ]; then
		if ! command -v sudo >/dev/null; then
			say "packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}"
			return 1
		fi
		as_root=(sudo)
	fi
	say "installing with ${as_root[*]}${as_root:+ }apt-get: ${missing[*]}"
	"${as_root[@]}" apt-get update -qq || say "going on with the package lists as they are"
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get install -qq --yes --no-remove --no-install-recommends "${missing[@]}"
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
	local output
	output=$("$@" 2>&1) && return
	printf '%s\n' "$output" >&2
	return 1
}

# configure DIR [OPTION...]: again if it exists, to notice what was installed since.
configure() {
	if [ -f "$1/build.ninja" ]; then
		quietly meson setup --reconfigure "$@"
	else
		quietly meson setup "$@"
	fi
}

# compile DIR [TARGET...]: with ninja's one line of progress on a terminal, and none in a log.
compile() {
	say "building in $1"
	if [ -t 1 ]; then
		ninja -C "$@"
	else
		quietly ninja -C "$@"
	fi
}

# Tallies are files with a line "PASSED FAILED SKIPPED" for each group of tests.

# tally_status FILE STATUS: counts one check by its exit status.
tally_status() {
	echo "$(($2 == 0)) $(($2 != 0)) 0" >>"$1"
}

# total FILE...: prints the closing line, and fails unless tests ran and all passed.
total() {
	awk '{ passed += $1; failed += $2; skipped += $3 }
		END {
			if (skipped) print skipped " skipped, for the reasons above"
			printf "%d passed, %d failed\n", passed, failed
			exit failed > 0 || passed == 0
		}' "$@"
}

# A runner that crashes reports no failure, so its status counts as one.
add_counts() {
	awk -v status="$2" '{ passed += $1; failed += $2; skipped += $3 }
		END { print passed + 0, (status && !failed ? 1 : failed + 0), skipped + 0 }' >>"$1"
}

# run_tests DIR all|light: runs the tests of the build in DIR, and leaves their counts in DIR/tally.
run_tests() {
	local dir=$1 status=0 meson_options=() pytest_options=()
	if [ "$2" = light ]; then
		meson_options=(--no-suite heavy)
		pytest_options=(-m 'not heavy' --sample=6)
	fi
	: >"$dir/tally"
	: >"$dir/pytest.xml"

	say "unit tests of $dir"
	meson test -C "$dir" --no-rebuild --print-errorlogs "${meson_options[@]}" || status=$?
	awk -F '[ ,]+' '/^[0-9]+%: Checks:/ { print $3 - $5 - $7, $5 + $7, 0 }' \
		"$dir/meson-logs/testlog.txt" | add_counts "$dir/tally" $status

	# Many of them wait for a process, hence more workers than cores.
	say "command-line tests of $dir"
	status=0
	OJBISECT=$PWD/$dir/ojbisect /usr/bin/python3 -m pytest -q -n $(($(nproc) + 2)) --dist loadfile \
		--junitxml "$dir/pytest.xml" "${pytest_options[@]}" tests/cli || status=$?
	sed -nE 's/.*<testsuite [^>]*errors="([0-9]+)" failures="([0-9]+)" skipped="([0-9]+)" tests="([0-9]+)".*/\1 \2 \3 \4\n/p' \
		"$dir/pytest.xml" | awk 'NF == 4 { print $4 - $1 - $2 - $3, $1 + $2, $3 }' |
		add_counts "$dir/tally" $status
}

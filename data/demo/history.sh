# Makes the repositories vm and opt in the current folder. The files beside this script are their
# last state, which it reaches through two weeks of pull requests.
set -eu
from=$(cd "$(dirname "$0")" && pwd)
root=$PWD

# The user's own hooks, signing keys and repository must play no part.
# shellcheck disable=SC2046
unset $(git rev-parse --local-env-vars)
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=demo GIT_AUTHOR_EMAIL=demo@example.org
export GIT_COMMITTER_NAME=demo GIT_COMMITTER_EMAIL=demo@example.org
now=1700000000
passes=

tick() {
    now=$((now + $1))
    export GIT_AUTHOR_DATE="$now +0000" GIT_COMMITTER_DATE="$now +0000"
}

commit() {
    tick 600
    git add -A
    git commit -q -m "$1"
}

open_pull() {
    cd "$root/$1"
    branch=$2
    git checkout -q -b "$branch"
}

merge_pull() {
    tick 86400
    git checkout -q main
    git merge -q --no-ff -m "Merge pull request #$1 from demo/$branch" "$branch"
}

list_pass() {
    passes="$passes${passes:+|}$1"
    grep -E "$passes" "$from/opt/strategy.def" >strategy.def
}

add_pass() {
    cp "$from/opt/passes/$1.c" passes
    list_pass "$1"
}

# Takes the number of the pull request, and the name of a class.
add_class() {
    open_pull vm "add-$2"
    grep "/$2\\." "$from/vm/library.def" >>library.def
    commit "Add the class $2"
    merge_pull "$1"
}

git init -q -b main vm
cd vm
cp "$from/vm/main.c" .
grep -E '/(Cart|Price|Payment)\.' "$from/vm/library.def" >library.def
commit 'Add a toy VM'
git tag good

cd "$root"
git init -q -b main opt
cd opt
mkdir passes
cp "$from"/opt/*.[ch] .
add_pass constantFolding
add_pass identityRemoval
commit 'Add a toy optimizer'
git tag good

add_class 101 Tax

open_pull opt faster-multiplication
add_pass multiplyToShift
commit 'Multiply by powers of two with a shift'
merge_pull 201

open_pull vm readme
echo 'A toy VM that checks its optimizer against its interpreter.' >README
commit 'Say what the VM is'
merge_pull 102

open_pull opt readme
echo 'A toy optimizer. strategy.def lists its passes in order.' >README
commit 'Say what the optimizer is'
merge_pull 202

add_class 103 Stock

# This one forgets its new file, so nothing builds until the next one of opt.
open_pull opt self-subtraction
list_pass selfSubtraction
commit 'Remove subtractions of a value from itself'
merge_pull 203

add_class 104 Discount

open_pull opt fix-build
cp "$from/opt/passes/selfSubtraction.c" passes
commit 'Add the missing file'
merge_pull 204

add_class 105 Points

open_pull opt faster-division
add_pass remainderByOne
commit 'Remove remainders by one'
add_pass divideToShift
commit 'Divide by powers of two with a shift'
echo 'Division is slow, so some passes avoid it.' >>README
commit 'Explain the division passes'
merge_pull 205

add_class 106 Delivery

open_pull opt reassociation
add_pass reassociation
commit 'Join the constants of nested additions'
merge_pull 206

open_pull vm usage
echo 'Usage: toyvm SEED' >>README
commit 'Say how to run the VM'
merge_pull 107

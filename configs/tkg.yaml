# One TKG target, run with the tests of the candidate's own OpenJ9 commit. You give two commands:
# build.run, which must also make the test image, and test.env.COMPILE_TESTS.
#
# TKG's own variables, such as BUILD_LIST and LIB_DIR, go into test.env too. The system tests come
# from repositories of their own: pin those with STF_BRANCH and the like.

extends: openj9

components:
  TKG:
    repo: https://github.com/adoptium/TKG.git
    path: aqa-tests/TKG
    ref: master
    role: test
    unlikely: ["*.md", docs/**, .github/**]

build:
  # The native test libraries must come from the same build as the JDK.
  extras: {test_image: build/*/images/test}

test:
  harness: tkg
  needs:
    target: the TKG target, which --target or a failure report can give
    env.COMPILE_TESTS: the command that compiles the tests, in aqa-tests/TKG
  env:
    TEST_JDK_HOME: ${OJB_PRODUCT}
    TESTIMAGE_PATH: ${OJB_EXTRA_TEST_IMAGE}
    NATIVE_TEST_LIBS: ${OJB_EXTRA_TEST_IMAGE}/openj9

  # TKG expects OpenJ9's functional tests among those of aqa-tests.
  prepare: |
    set -e
    cp -R "$OJB_WORKSPACE/aqa-tests" "$OJB_TEST_DIR/"
    for part in TestConfig Utils functional; do
      cp -R "$OJB_WORKSPACE/openj9/test/$part" "$OJB_TEST_DIR/aqa-tests/"
    done
    # Without this folder, the openjdk tests would be cloned from the newest commit.
    case ,$BUILD_LIST in *,openjdk*)
      mkdir "$OJB_TEST_DIR/aqa-tests/openjdk/openjdk-jdk"
      for part in "$OJB_WORKSPACE"/*; do
        case ${part##*/} in
          openj9 | omr | aqa-tests) ;;
          *) cp -R "$part" "$OJB_TEST_DIR/aqa-tests/openjdk/openjdk-jdk/" ;;
        esac
      done
    esac
    cd "$OJB_TEST_DIR/aqa-tests/TKG"
    sh -c "$COMPILE_TESTS"

  # The shared class cache lives under HOME, so no run loads AOT code that another one stored.
  # OpenJ9 refuses a HOME on a network file system, where the run's folder may be.
  # The output, with any cores, moves to the run's folder, where the storage limits apply.
  run: |
    cd "$OJB_TEST_DIR/aqa-tests/TKG" || exit 127
    rm -rf output_[0-9]*
    home=${TMPDIR:-/tmp}/ojbisect-home-$$
    mkdir -m 700 "$home" || exit 127
    trap 'rm -rf "$home"' EXIT
    trap 'exit 143' HUP INT TERM
    HOME=$home make "_${OJB_TARGET#_}"
    status=$?
    find . -maxdepth 1 -name 'output_[0-9]*' -exec mv {} "$OJB_RUN_DIR" \;
    exit $status

# Builds and tests on a Jenkins that has OpenJ9's own jobs. You give executor.url, and the
# variables JENKINS_USER and JENKINS_TOKEN.
#
# A report replaces the vars jdk and platform, and sets BUILD_LIST, TEST_FLAG and CUSTOM_TARGET in
# test.env. A variable there replaces the parameter of its name.

extends: openj9

vars:
  platform: x86-64_linux

components:
  # The Grinder loads its own pipeline from this repository, and takes only a branch for that.
  aqa-tests: null

build:
  nightly:
    job: Build_JDK${jdk}_${platform}_Nightly

test:
  harness: tkg

executor:
  kind: jenkins

  build:
    job: Build_JDK${jdk}_${platform}_Personal
    parameters:
      OPENJDK_SHA: ${OJB_SHA_JCL}
      OPENJ9_SHA: ${OJB_SHA_OPENJ9}
      OMR_SHA: ${OJB_SHA_OMR}
      BUILD_IDENTIFIER: ojbisect
      PERSONAL_BUILD: "true"

  test:
    job: Grinder
    parameters:
      SDK_RESOURCE: customized
      CUSTOMIZED_SDK_URL: ${OJB_PRODUCT_URLS}
      JDK_VERSION: ${OJB_VAR_JDK}
      JDK_IMPL: openj9
      PLATFORM: ${OJB_VAR_PLATFORM}
      BUILD_LIST: functional
      TARGET: ${OJB_TARGET}
      CUSTOM_TARGET: ""
      TEST_FLAG: ""
      EXTRA_OPTIONS: ${OJB_OPTIONS}
      ITERATIONS: ${OJB_ITERATIONS}
      # A site's defaults for these would change what runs, or where its result is.
      JVM_OPTIONS: ""
      PARALLEL: None
      RERUN_ITERATIONS: "0"
      USE_TESTENV_PROPERTIES: "false"
      # These pick the sources of the functional and the openjdk tests, and not the JDK.
      OPENJ9_SHA: ${OJB_SHA_OPENJ9}
      OPENJDK_SHA: ${OJB_SHA_JCL}
      JDK_REPO: https://github.com/ibmruntimes/openj9-openjdk-jdk${OJB_VAR_JCL_SUFFIX}.git
      JDK_BRANCH: openj9

triage:
  platforms: ["*"]

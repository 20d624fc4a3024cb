# An OpenJ9 JDK. Boot JDK, compilers and flags differ from site to site, so the build command
# is yours to give: run `ojbisect init` in your checkout.
#
# `only_on` goes by the var `platform`, such as ppc64le_linux, or else by the local machine.

vars:
  jdk: 11 # or next, for the version under development
  jcl_suffix: {from: jdk, cases: {next: "", Valhalla: .valuetypes}, default: "${jdk}"}
  image: {from: jdk, cases: {8: j2sdk-image}, default: jdk}

components:
  jcl:
    repo: https://github.com/ibmruntimes/openj9-openjdk-jdk${jcl_suffix}.git
    path: .
    ref: openj9

  openj9:
    repo: https://github.com/eclipse-openj9/openj9.git
    ref: master
    # Not test/: the functional tests are there, and a changed test can be the culprit.
    unlikely: ["*.md", doc/**, artwork/**, .github/**, CODEOWNERS, buildenv/**, debugtools/**]
    only_on:
      x86*: [runtime/compiler/x/**]
      ppc*: [runtime/compiler/p/**, runtime/port/linuxppc/**]
      s390*: [runtime/compiler/z/**, runtime/port/linuxs390/**]
      aarch64*: [runtime/compiler/aarch64/**]
      arm_*, armv*: [runtime/compiler/arm/**]
      riscv*: [runtime/vm/rv64/**]
      "*_aix*": [runtime/port/aix/**]
      "*_zos*": [runtime/port/zos390/**]
      "*_windows*": [runtime/port/win32*, runtime/jcl/win32/**]

  omr:
    # Builds take OMR from this mirror, which alone has the release branches.
    repo: https://github.com/eclipse-openj9/openj9-omr.git
    ref: openj9
    # Commits reach that branch in batches, after acceptance tests.
    lag: 5d
    web: https://github.com/eclipse-omr/omr
    unlikely: ["*.md", doc/**, artwork/**, .github/**, CODEOWNERS, buildenv/**, azure-pipelines.*,
               example/**, fvtest/**, jitbuilder/**, perftest/**]
    only_on:
      x86*: [compiler/x/**, port/linux386/**, port/linuxamd64/**]
      ppc*: [compiler/p/**, port/linuxppc*]
      s390*: [compiler/z/**, port/linuxs390*]
      aarch64*: [compiler/aarch64/**, port/linuxaarch64/**]
      arm_*, armv*: [compiler/arm/**, port/linuxarm/**]
      riscv*: [compiler/riscv/**, port/linuxriscv64/**]
      "*_aix*": [port/aix*, thread/aix/**]
      "*_zos*": [port/zos390/**, thread/zos390/**]
      "*_mac*": [port/osx/**, thread/osx/**]
      "*_windows*": [port/win*, thread/win32/**]

  aqa-tests:
    repo: https://github.com/adoptium/aqa-tests.git
    ref: master
    role: test
    unlikely: ["*.md", docs/**, .github/**]

build:
  product: build/*/images/${image}

test:
  # Ways to make a rare failure more frequent. They add to the test's own options.
  settings:
    # A compilation is ready for the next call, however short the test is.
    sync: {options: ["-Xjit:disableAsyncCompilation"]}
    # Everything is compiled: before its classes are resolved, or after one call.
    count0: {options: ["-Xjit:count=0"]}
    count1: {options: ["-Xjit:count=1,disableAsyncCompilation"]}
    # Passes that only the higher levels run.
    hot: {options: ["-Xjit:optLevel=hot,disableAsyncCompilation"]}
    scorching: {options: ["-Xjit:optLevel=scorching,disableAsyncCompilation"]}
    # Compiled code gives way to the interpreter at every guard that fails.
    osr: {options: ["-Xjit:enableOSR,enableOSROnGuardFailure,count=1,disableAsyncCompilation"]}
    # A collection whenever compiled code resolves something, which tests its stack maps.
    gc-on-resolve: {options: ["-Xjit:gcOnResolve,rtResolve"]}
    small-nursery: {options: [-Xmn2m]}
    optthruput: {options: ["-Xgcpolicy:optthruput"]}
    balanced: {options: ["-Xgcpolicy:balanced"]}
    # Relocatable code wherever possible, or none.
    aot: {options: ["-Xshareclasses:nonfatal", "-Xaot:forceAOT"]}
    noaot: {options: [-Xnoaot]}
    busy: {load: true}

handoff:
  engine: openj9

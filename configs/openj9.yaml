# An OpenJ9 JDK. Boot JDK, compilers and flags differ from site to site, so the build command
# is yours to give: run `ojbisect init` in your checkout.

vars:
  jdk: 11
  image: {from: jdk, cases: {8: j2sdk-image}, default: jdk}

components:
  jcl:
    repo: https://github.com/ibmruntimes/openj9-openjdk-jdk${jdk}.git
    path: .
    ref: openj9
  openj9:
    repo: https://github.com/eclipse-openj9/openj9.git
    ref: master
  omr:
    repo: https://github.com/eclipse-openj9/openj9-omr.git
    ref: openj9
    web: https://github.com/eclipse-omr/omr
  aqa-tests:
    repo: https://github.com/adoptium/aqa-tests.git
    ref: master
    role: test

build:
  product: build/*/images/${image}

handoff:
  engine: openj9

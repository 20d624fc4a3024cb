# A plain C project in one repository. Save this as ojbisect.yaml at its top, and run
#
#   ojbisect --project v1.2..main
#
# Your checkout is only read: candidates are built in a workspace under .ojbisect.

components:
  project:                  # the name of the option
    repo: .
    path: .
    unlikely: ["*.md", doc/**]

build:
  run:
    - make -j"$OJB_JOBS"
    - make install PREFIX="$OJB_WORKSPACE/out"
  clean: make clean
  product: out              # cached, and given to the test as OJB_PRODUCT
  timeout: 15m

test:
  # Runs once, in an empty folder: status 0 passes, and 125 skips the commit.
  # The script lies beside this file, so every commit gets the same test.
  run: sh "$OJB_RECIPE_DIR/reproduce.sh" "$OJB_PRODUCT"
  timeout: 1m
  # fail_on: Segmentation fault   # keeps other failures out of the evidence

# The demo's recipe. history.sh made the two repositories beside it.
components:
  vm: {repo: vm, unlikely: [README]}
  opt: {repo: opt, unlikely: [README]}
build:
  run: mkdir -p out && cc -Iopt -o out/toyvm vm/*.c opt/*.c opt/passes/*.c
  product: out
  cost: 1s
test:
  # The seed is the run's place in the state folder, so the demo goes the same way each time.
  run: '"$OJB_PRODUCT/toyvm" "${OJB_RUN_DIR##*/sessions/}"'
  cost: 0.02s
storage: {min_free: 50M}
# The toy takes OpenJ9's options from TR_Options, and writes logs of the same shape.
handoff: {engine: openj9}

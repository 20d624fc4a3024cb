components:
  vm: {repo: vm}
  opt: &opt {repo: opt, path: vm/opt}
build: {run: [./configure, make]}
test: {run: "true", fail_on: "^Type="}

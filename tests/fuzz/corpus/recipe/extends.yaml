extends: openj9
vars: {jdk: 17}
build: {run: make images, product: out}
test:
  run: ./test.sh ${jdk}
  timeout: 10m
  env: {MODE: fast}
search: {confidence: 0.99, rate: 1/20}

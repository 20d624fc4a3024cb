# A TKG target whose JVMs compile on a JITServer. Client and server must speak the same protocol,
# so each run gets a server of the build under test.
#
# Do not set TEST_FLAG=JITAAS: TKG would start a second server, and not wait for it.

extends: tkg

test:
  services:
    - name: jitserver
      # Two servers would collide on the health port. JIT options belong to the client.
      run: |
        unset TR_Options TR_OptionsAOT
        HOME=$OJB_RUN_DIR exec "$OJB_PRODUCT/bin/jitserver" -XX:-JITServerHealthProbes \
          "-XX:JITServerPort=$OJB_PORT_JITSERVER" '-Xjit:verbose={JITServer}'
      # The line can come before the port is bound.
      ready: {output: JITServer is ready to accept incoming requests, port: true}
      timeout: 1m

  # If you add options of your own, repeat these.
  env:
    EXTRA_OPTIONS: -XX:+UseJITServer -XX:JITServerPort=${OJB_PORT_JITSERVER}

  # A client without a server quietly compiles by itself, and its pass would prove nothing.
  require: compThreadID=\d+ has successfully compiled

  # Many variations fix the debugger's port at 8888. Set this to false if yours does not.
  exclusive: true

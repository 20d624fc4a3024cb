# A TKG target whose JVMs compile on a JITServer. Client and server must speak the same protocol,
# so each run gets a server of the build under test.
#
# Do not set TEST_FLAG=JITAAS: TKG would start a second server, and not wait for it.

extends: tkg

test:
  services:
    - name: jitserver
      # Two servers would collide on the health port.
      run: |
        export TR_Options='verbose={compileEnd}' TR_silentEnv=1
        HOME=$OJB_RUN_DIR exec "$OJB_PRODUCT/bin/jitserver" -XX:-JITServerHealthProbes \
          "-XX:JITServerPort=$OJB_PORT_JITSERVER" '-Xjit:verbose={JITServer}'
      # The line can come before the port is bound.
      ready: {output: JITServer is ready to accept incoming requests, port: true}
      timeout: 1m

  # Options of your own go into test.options.
  env:
    EXTRA_OPTIONS: -XX:+UseJITServer -XX:JITServerPort=${OJB_PORT_JITSERVER}

  # A client without a server quietly compiles by itself, and its pass would prove nothing. Nor do
  # the JNI thunks of the class library that it asks for at start-up. So the server must compile a
  # method of the test, or one that its own line (QW=0) does not mark as JNI.
  require: has successfully compiled (?!java/|jdk/|sun/|openj9/internal/|com/ibm/(oti|jit)/|AOT )|^\+ \(.* QW=0 (?!.* JNI )

  # Many variations fix the debugger's port at 8888. Set this to false if yours does not.
  exclusive: true

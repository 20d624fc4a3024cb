<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/ojbisect/presets">
    <file>jitserver.yaml</file>
    <file>openj9-jenkins.yaml</file>
    <file>openj9.yaml</file>
    <file>tkg.yaml</file>
  </gresource>
</gresources>

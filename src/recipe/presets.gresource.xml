<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/ojbisect/presets">
    <file>openj9.yaml</file>
  </gresource>
</gresources>

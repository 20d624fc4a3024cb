<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/ojbisect/runner">
    <file>launch.sh</file>
  </gresource>
</gresources>

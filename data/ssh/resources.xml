<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/ojbisect/ssh">
    <file>remote.sh</file>
  </gresource>
</gresources>

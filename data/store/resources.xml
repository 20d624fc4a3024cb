<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/ojbisect/store">
    <file>format-1.sql</file>
    <file>format-2.sql</file>
  </gresource>
</gresources>

<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/ojbisect/watch">
    <file>watch.sh</file>
    <file>watch.so</file>
  </gresource>
</gresources>

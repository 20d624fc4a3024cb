<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/ojbisect/demo">
    <file>history.sh</file>
    <file>ojbisect.yaml</file>
    <file>opt/compilation.c</file>
    <file>opt/compilation.h</file>
    <file>opt/optimizer.c</file>
    <file>opt/options.c</file>
    <file>opt/options.h</file>
    <file>opt/passes/constantFolding.c</file>
    <file>opt/passes/divideToShift.c</file>
    <file>opt/passes/identityRemoval.c</file>
    <file>opt/passes/multiplyToShift.c</file>
    <file>opt/passes/reassociation.c</file>
    <file>opt/passes/remainderByOne.c</file>
    <file>opt/passes/selfSubtraction.c</file>
    <file>opt/strategy.def</file>
    <file>opt/tree.c</file>
    <file>opt/tree.h</file>
    <file>vm/library.def</file>
    <file>vm/main.c</file>
  </gresource>
</gresources>

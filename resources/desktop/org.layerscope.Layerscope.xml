<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-layerscope-workspace">
    <comment>Layerscope workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="org.layerscope.Layerscope"/>
    <glob pattern="*.layerscope"/>
    <magic priority="60">
      <match type="string" offset="0:64" value="&quot;layerscope_workspace&quot;"/>
    </magic>
  </mime-type>
</mime-info>

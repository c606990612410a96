<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.layerscope.Layerscope</id>
  <name>Layerscope</name>
  <summary>See where a neural network spends its time</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Layerscope opens the profiles of PyTorch, Nsight, JAX, ONNX Runtime, TensorRT, TVM and other
      tools. It shows where the time and the memory go, why the GPU is idle, which batch size to
      run, which device is faster and what a change made slower.
    </p>
  </description>
  <launchable type="desktop-id">org.layerscope.Layerscope.desktop</launchable>
  <provides>
    <binary>layerscope</binary>
    <mediatype>application/x-layerscope-workspace</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>

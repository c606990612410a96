# A target of its own, so that it cannot include the canvases and views that build on it.
layerscope_library(layerscope_chart STATIC PCH widgets FOLDERS chart shared
    PUBLIC layerscope_export Qt6::Widgets
    PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::Concurrent Qt6::PrintSupport)
layerscope_library(layerscope_widgets STATIC PCH widgets
    FOLDERS dialogs export graph panels table timeline views NESTED
    PUBLIC layerscope_chart
    PRIVATE Qt6::Concurrent Qt6::Svg)

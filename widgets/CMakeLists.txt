layerscope_library(layerscope_widgets STATIC PCH widgets
    FOLDERS chart dialogs graph panels shared table timeline views NESTED
    PUBLIC layerscope_export Qt6::Widgets
    PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::Concurrent Qt6::PrintSupport Qt6::Svg)

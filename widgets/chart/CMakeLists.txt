layerscope_library(layerscope_chart STATIC PCH widgets
    SOURCES
        axisticks.cpp chartexport.cpp chartframe.cpp chartlayout.cpp chartwidget.cpp markpainter.cpp
        plot.cpp
    PUBLIC layerscope_items Qt6::Widgets
    PRIVATE layerscope_theme QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport Qt6::Svg)

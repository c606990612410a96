layerscope_library(layerscope_theme STATIC PCH widgets SOURCES theme.cpp PUBLIC Qt6::Widgets)

add_subdirectory(chart)

layerscope_library(layerscope_widgets STATIC PCH widgets
    SOURCES
        analysisview.cpp analysisviewstate.cpp breakdownchart.cpp captionbar.cpp celldelegate.cpp
        comparecharts.cpp compareview.cpp conditionsdialog.cpp datatable.cpp diffchart.cpp
        diffview.cpp elision.cpp estimatechart.cpp estimateview.cpp exportdialog.cpp
        findingspanel.cpp htmlpage.cpp inspector.cpp keptstate.cpp knobspanel.cpp layerschart.cpp
        layersview.cpp peaksdialog.cpp preferences.cpp recordinghelp.cpp report.cpp
        rooflinechart.cpp rooflineview.cpp runspanel.cpp saveas.cpp scalingchart.cpp scalingview.cpp
        settingsdialog.cpp tuningchart.cpp tuningview.cpp viewstack.cpp viewtabs.cpp welcomepage.cpp
    PUBLIC layerscope_chart layerscope_items layerscope_theme Qt6::Concurrent)

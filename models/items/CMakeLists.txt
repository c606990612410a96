layerscope_library(layerscope_items STATIC PCH core
    SOURCES
        comparemodel.cpp diffmodel.cpp estimatemodel.cpp inspection.cpp layercolumns.cpp
        layermodel.cpp parametersmodel.cpp peakfile.cpp problemsmodel.cpp record.cpp roofcolumns.cpp
        rooflinemodel.cpp roworder.cpp runsmodel.cpp savedworkspace.cpp savefile.cpp
        scalingmodel.cpp selection.cpp standingsmodel.cpp summarymodel.cpp superlinearmodel.cpp
        tablemodel.cpp tablewriter.cpp tuningmodel.cpp workspace.cpp workspacefile.cpp
    PUBLIC layerscope_analysis
    PRIVATE nlohmann_json::nlohmann_json)

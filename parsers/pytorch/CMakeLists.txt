layerscope_parser(pytorch
    SOURCES arguments.cpp calls.cpp eventkind.cpp pytorchparser.cpp rowbuilder.cpp
    LINKS layerscope_trace)

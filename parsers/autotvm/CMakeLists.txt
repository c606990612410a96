layerscope_parser(autotvm SOURCES autotvmparser.cpp task.cpp LINKS layerscope_tvm)

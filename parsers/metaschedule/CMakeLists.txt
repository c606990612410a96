layerscope_parser(metaschedule
    SOURCES database.cpp metascheduleparser.cpp schedulerlog.cpp
    LINKS layerscope_tvm)

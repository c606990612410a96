layerscope_parser(csv
    SOURCES cellnumber.cpp csvparser.cpp header.cpp mapping.cpp rowreader.cpp sheetreader.cpp)

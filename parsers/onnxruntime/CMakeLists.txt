layerscope_parser(onnxruntime SOURCES node.cpp onnxruntimeparser.cpp session.cpp LINKS layerscope_trace)

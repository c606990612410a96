layerscope_parser(onnx
    SOURCES graphreader.cpp inference.cpp node.cpp onnxparser.cpp shapearithmetic.cpp
    LINKS layerscope_protobuf onnx)

cmake_minimum_required(VERSION 3.25)
project(KernelLog LANGUAGES CXX)

find_package(Layerscope 0.2 REQUIRED)
layerscope_add_parser(kernellog kernellogparser.cpp)

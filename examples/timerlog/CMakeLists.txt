cmake_minimum_required(VERSION 3.25)
project(TimerLog LANGUAGES CXX)

find_package(Layerscope 0.1 REQUIRED)
layerscope_add_parser(timerlog timerlogparser.cpp)

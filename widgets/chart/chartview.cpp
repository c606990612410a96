#include "chartview.h"

#include "moc_chartview.cpp"

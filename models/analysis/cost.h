#pragma once

#include "workload.h"

namespace Layerscope {

// The nominal cost of one forward call. docs/formulas.md gives the formulas.
struct Cost
{
    std::optional<double> flops; // Two per multiply-add.
    std::optional<double> weights; // Elements, without any bias.
    std::optional<double> leastBytes; // Each input, weight and output moved once.
    std::optional<double> outputBytes;
    bool isPartial = false; // Only some parts of a composite are known.
};

// An unknown data type is taken as four bytes wide.
Cost costOf(const Geometry &geometry, std::optional<qint64> batch, const QString &dataTypes);
// How the FLOPs come about, in symbols and then in this workload's numbers. Empty if unknown.
QString flopsFormula(const Geometry &geometry, std::optional<qint64> batch);

} // namespace Layerscope

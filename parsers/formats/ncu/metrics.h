#pragma once

#include "eventlabel.h"

#include <QHash>

namespace Layerscope::Ncu {

// One kernel launch, with those of its metrics that are used, in base units.
class Launch
{
public:
    static bool isUsed(const QString &metric);

    // Returns false for a value that is neither a number nor a way to say that there is none.
    bool add(const QString &metric, const QString &unit, const QString &value, QChar decimalMark);

    std::optional<double> timeS() const;
    std::optional<double> occupancy() const;
    MeasuredCost cost() const;
    Arithmetic arithmetic() const;
    // How near the compute and memory units are to their limits.
    QList<Detail> utilization() const;

    QString kernel;
    QString range; // The innermost of NVTX.
    QString device;
    LaunchShape shape;
    Place place;

private:
    std::optional<double> metric(const QString &name) const;
    std::optional<double> instructions(const QString &operation) const;
    QMap<QString, double> tensorFlopsByType() const;

    QHash<QString, double> m_metrics;
};

} // namespace Layerscope::Ncu

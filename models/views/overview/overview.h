#pragma once

#include "advice.h"
#include "chartspec.h"
#include "columnsmodel.h"
#include "throughput.h"

namespace Layerscope {

// All that the Overview says about one trace, or about its job.
struct Overview
{
    // The user's own measurement is the better one for rates.
    std::optional<double> ratedStepS() const { return measuredS ? measuredS : run.run->stepTimeS; }
    std::optional<double> peakRate() const;
    std::optional<double> mfu() const;
    // Whether the profiler's overhead is worth showing.
    bool showsUnprofiled() const;

    RunView run;
    std::shared_ptr<const Advice> advice;
    StepWork work;
    std::optional<double> measuredS;
};

// overviewwording.cpp
Caption overviewCaption(const Overview &overview);
// A fix in full, for text and the report.
QString describeFix(const Finding &finding, const Advice &advice);
// Empty unless its gain may be only the profiler's overhead.
QString overheadWarning(const Fix &fix);

// keyfigures.cpp
std::shared_ptr<ColumnsModel> keyFiguresTable(const Overview &overview, const Caption &caption);
Record keyFiguresRecord(const Overview &overview);

// overviewchart.cpp
ChartSpec overviewChart(const Overview &overview, const Caption &caption);

} // namespace Layerscope

#pragma once

#include "invocation.h"
#include "tr.h"

namespace Layerscope {

class CompareModel;
class DiffModel;
class EstimateModel;
class LayerModel;
class TableModel;

struct Command
{
    QString name;
    QString synopsis; // What follows the name.
    QString purpose;
    Options options;
    ExitStatus (*run)(Invocation &) = nullptr;
    bool draws = false; // It needs fonts and so a GUI application, though no display.
};

// Each is defined in the file of its name.
Command formatsCommand();
Command summaryCommand();
Command layersCommand();
Command scalingCommand();
Command compareCommand();
Command estimateCommand();
Command diffCommand();
Command rooflineCommand();
Command tuningCommand();
Command chartCommand();
Command reportCommand();

QCommandLineOption filterOption();
QCommandLineOption sortOption();
void sortAsAsked(TableModel &model, const Invocation &invocation);
std::optional<double> budgetOf(const Invocation &invocation);

// A table and its chart take the same options, and fill their model in the same way.
Options layersOptions();
void fillLayers(LayerModel &model, const Invocation &invocation, const RunViews &runs);
Options scalingOptions();
Options compareOptions();
void fillCompare(CompareModel &model, const Invocation &invocation, const RunViews &runs);
// These read the files themselves, since the files play different parts.
Options diffOptions();
void fillDiff(DiffModel &model, Invocation &invocation, const QStringList &paths);
Options estimateOptions();
void fillEstimate(EstimateModel &model, Invocation &invocation, const QStringList &paths);

} // namespace Layerscope

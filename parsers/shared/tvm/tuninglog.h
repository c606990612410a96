#pragma once

#include "json.h"
#include "parserplugin.h"

namespace Layerscope::Tvm {

struct Measurement
{
    size_t task = 0; // A hash of the target and of all that is tuned, but not the configuration.
    double timeS = 0;
    double tuningS = 0;
    Trial::Failure failure = Trial::None;
};

// The mean of a list of times; nothing if it is empty or one of them is impossible.
std::optional<double> meanCost(Json costs);
// Nothing for a success whose time is impossible.
std::optional<Measurement> measurementOf(double meanS, qint64 error, double spentS, size_t task);
// Reads [costs, error number, seconds spent, timestamp].
std::optional<Measurement> readResult(Json result, size_t task);

// How one of TVM's tuners writes a trial.
class RecordFormat
{
public:
    virtual ~RecordFormat() = default;

    virtual QString runtime() const = 0;
    // How many items at the start of a record's input name its task; 0 if it has no such input.
    virtual int taskItems() const { return 0; }
    // Called for every record that cannot be skimmed, on several threads.
    virtual std::optional<Measurement> measurement(Json record) const = 0;
    // The rest are called for the best record of each task, on several threads too.
    virtual Json target(Json record) const = 0;
    virtual Workload workload(Json record) const = 0;
    // Gives the layer its name, type, tensors and details, from the best record.
    virtual void describe(Json record, Layer &layer) const = 0;
};

// Reads a log into one catalog per device, with the best trial of each workload.
void readTuningLog(Input &input, ProfileBuilder &builder, const RecordFormat &format);

} // namespace Layerscope::Tvm

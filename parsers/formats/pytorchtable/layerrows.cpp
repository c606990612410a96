#include "layerrows.h"

#include "kernelnames.h"
#include "servingmarks.h"

#include <QRegularExpression>
#include <QSet>

namespace Layerscope::PyTorchTable {
namespace {

double deviceTime(const QList<Row> &rows)
{
    double sum = 0;
    for (const Row &row : rows)
        sum += row.selfDeviceS;
    return sum;
}

// Printed times have four to six digits.
constexpr double roundingShare = 2e-3;

// That of the footer, or else what the largest share implies.
double wholeDeviceTime(const Table &table)
{
    if (table.deviceTotalS)
        return *table.deviceTotalS;
    const Row largest = std::ranges::max(table.rows, {}, &Row::selfDeviceS);
    return largest.deviceShare > 0.05 ? largest.selfDeviceS / largest.deviceShare : qInf();
}

// A row limit may have cut off the host's row of a range. It then shows only in making the kernels
// add up to more than the whole.
void dropRanges(QList<Row> &kernels, double wholeS)
{
    static const QRegularExpression ofKernel(R"(^void |^_Z|::|[<>]|[Kk]ernel)");
    QList<Row> suspects = kernels;
    suspects.removeIf([](const Row &row) {
        return row.name.contains(ofKernel) || categoryOfKernel(row.name) != KernelCategory::Other;
    });
    constexpr int mostRanges = 20;
    for (int dropped = 0; dropped < mostRanges && !suspects.isEmpty(); ++dropped) {
        const double excessS = deviceTime(kernels) - wholeS;
        if (excessS <= roundingShare * wholeS)
            return;
        const auto range = std::ranges::min_element(
            suspects, {}, [=](const Row &row) { return std::abs(row.selfDeviceS - excessS); });
        kernels.removeIf([&](const Row &row) { return row.place.line == range->place.line; });
        suspects.erase(range);
    }
}

QList<Row> kernelRows(const Table &table)
{
    // A range that is mirrored on the device spans the kernels inside it.
    QSet<QString> onHost;
    for (const Row &row : table.rows) {
        if (!row.isOnDevice())
            onHost.insert(row.name);
    }
    QList<Row> kernels = table.rows;
    kernels.removeIf([&](const Row &row) {
        return !row.isOnDevice() || row.name.startsWith("ProfilerStep") || servingMarkOf(row.name)
               || row.name.endsWith(" Sync") || onHost.contains(row.name);
    });
    dropRanges(kernels, wholeDeviceTime(table));
    return kernels;
}

// The kernels that no operator launched. The table does not say which they are, so they are named
// only if they add up to the time that the operators leave over.
QList<Row> unclaimedKernels(const Table &table, QList<Row> kernels, const QList<Row> &operators)
{
    const double allS = std::min(deviceTime(kernels), table.deviceTotalS.value_or(qInf()));
    const double unclaimedS = allS - deviceTime(operators);
    const double roundingS = roundingShare * allS;
    if (!table.listsAllHostRows() || unclaimedS <= roundingS)
        return {};
    QSet<double> claimed;
    for (const Row &row : operators)
        claimed.insert(row.selfDeviceS);
    std::ranges::stable_sort(kernels, std::greater(), &Row::selfDeviceS);
    QList<Row> named;
    double leftS = unclaimedS;
    for (const Row &kernel : std::as_const(kernels)) {
        if (leftS > roundingS && kernel.selfDeviceS <= leftS + roundingS
            && !claimed.contains(kernel.selfDeviceS)) {
            named += kernel;
            leftS -= kernel.selfDeviceS;
        }
    }
    // Many small kernels could add up to it by chance.
    constexpr qsizetype mostNamed = 3;
    if (leftS <= roundingS && named.size() <= mostNamed)
        return named;
    return {{.name = "(kernels that no operator launched)",
             .selfDeviceS = unclaimedS,
             .place = table.place}};
}

} // namespace

QList<Row> layerRows(const Table &table, bool isOnDevice)
{
    // The calls of CUDA, HIP, oneAPI, Ascend, MUSA and MTIA are no operators.
    static const QRegularExpression noLayer(
        R"(^(ProfilerStep|(cu|cuda|hip|ur|ze|pi|sycl|acl|aclrt|musa|mtia)[A-Z]|\[memory\]))");
    // PyTorch credits CUPTI's own work with the kernels of other rows, and leaves that out of its
    // total.
    static const QStringList overheads = {"Activity Buffer Request",
                                          "Buffer Flush",
                                          "Command Buffer Full",
                                          "Driver Compiler",
                                          "Instrumentation",
                                          "Lazy Function Loading",
                                          "Resource",
                                          "Runtime Triggered Module Loading",
                                          "Unknown",
                                          "Unrecognized"};
    QList<Row> host = table.rows;
    host.removeIf([&](const Row &row) {
        return row.isOnDevice() || row.name.contains(noLayer)
               || (isOnDevice && (row.selfDeviceS == 0 || overheads.contains(row.name)));
    });
    if (!isOnDevice)
        return host;
    QList<Row> kernels = kernelRows(table);
    // The kernels of a graph replay have no operator. A whole table can tell their time apart; one
    // with a row limit cannot, so there the kernels are taken sooner.
    const double kernelsS = deviceTime(kernels);
    const double leastClaimed = table.listsAllHostRows() ? 0.25 : 0.9;
    const bool areSound = kernelsS <= (1 + 5 * roundingShare) * wholeDeviceTime(table);
    if (host.isEmpty() || (areSound && deviceTime(host) < leastClaimed * kernelsS))
        return kernels;
    return host + unclaimedKernels(table, kernels, host);
}

} // namespace Layerscope::PyTorchTable

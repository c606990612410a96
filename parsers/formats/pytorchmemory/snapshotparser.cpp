#include "jsondocument.h"
#include "parserplugin.h"
#include "picklereader.h"
#include "pythonframes.h"
#include "snapshotreader.h"

#include <QRegularExpression>

#include <ranges>

namespace Layerscope::Snapshot {
namespace {

// A snapshot has no layers, so its rows are the places in the program that allocate.
std::vector<Layer> ownerRows(const Memory::Use &use)
{
    const Memory::CallStacks &stacks = *use.stacks;
    std::vector<Layer> rows;
    rows.reserve(stacks.owners().size());
    for (const Memory::Owner &owner : stacks.owners())
        rows.push_back({.name = owner.name, .allocatedBytes = 0, .keptBytes = 0});
    std::vector<double> bytesOfStacks(stacks.stacks().size());
    for (const Memory::Allocation &block : use.allocations) {
        Layer &row = rows[stacks[block.stack].owner];
        *row.allocatedBytes += double(block.bytes);
        *row.keptBytes += block.end == Memory::never ? double(block.bytes) : 0;
        bytesOfStacks[size_t(block.stack)] += double(block.bytes);
    }
    std::vector<std::optional<size_t>> largest(rows.size());
    for (size_t stack = 0; stack < bytesOfStacks.size(); ++stack) {
        std::optional<size_t> &known = largest[stacks.stacks()[stack].owner];
        if (!known || bytesOfStacks[stack] > bytesOfStacks[*known])
            known = stack;
    }
    for (size_t owner = 0; owner < rows.size(); ++owner) {
        const QStringList frames = stacks.frameNames(Memory::StackId(largest[owner].value_or(0)));
        for (const QString &frame : std::views::reverse(frames))
            rows[owner].details +=
                {Tr::tr("Stack that allocates most"), QString::number(rows[owner].details.size()),
                 describeFrame(frame)};
    }
    return rows;
}

// A snapshot does not state its rank, so programs put that in its name or its folder's.
std::optional<RankInJob> rankInPath(const QString &path)
{
    static const QRegularExpression rank(R"((?<![a-z])rank[-_ ]?(\d{1,5})(?!\d)[^/]*(/[^/]*)?$)",
                                         QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = rank.match(path);
    return match.hasMatch() ? std::optional(RankInJob{match.captured(1).toInt()}) : std::nullopt;
}

void addRun(std::vector<Memory::Use> uses, Input &input, ProfileBuilder &builder)
{
    if (uses.empty())
        return;
    Run &run = builder.addRun(RunKind::Network);
    for (Memory::Use &use : uses) {
        input.checkCancelled();
        use.analyse();
        Memory::addTo(run, std::move(use));
    }
    run.layers = ownerRows(*run.memory.front());
    run.peakBytes = run.memory.front()->knownPeakBytes();
    run.rank = rankInPath(input.path());
}

} // namespace

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override
    {
        return {"pytorch-memory", tr("PyTorch memory snapshot, as a pickle or as JSON")};
    }

    Match probe(QByteArrayView head) const override
    {
        const bool isSnapshot =
            Pickle::isPickle(head)
                ? head.contains("segments") || head.contains("segment_type")
                      || head.contains("device_traces")
                : hasJsonKey(head, "device_traces")
                      || (hasJsonKey(head, "segment_type") && hasJsonKey(head, "blocks"));
        return isSnapshot ? Match::Certain : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        Input &input = context.input();
        std::optional<ParseError> fault;
        // The document is let go before the analysis needs its own memory.
        addRun(Pickle::isPickle(input.head()) ? readPickle(input, fault) : readJson(input), input,
               builder);
        if (fault)
            throw ParseError(*fault);
        if (builder.runCount() == 0)
            throw ParseError(tr("the snapshot holds no segments and no events; it may have been "
                                "taken before anything was put on a GPU"));
    }

private:
    static std::vector<Memory::Use> readPickle(Input &input, std::optional<ParseError> &fault)
    {
        const Pickle::Contents pickle = Pickle::read(input);
        fault = pickle.fault;
        return Reader<Pickle::Node>(input, pickle.bytes).read({pickle.data, pickle.root}, !fault);
    }

    static std::vector<Memory::Use> readJson(Input &input)
    {
        const JsonDocument document(input);
        return Reader<Json>(input, input.limits().documentBytes)
            .read(document.root(), document.isWhole());
    }
};

} // namespace Layerscope::Snapshot

#include "snapshotparser.moc"

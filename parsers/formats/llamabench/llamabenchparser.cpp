#include "appendedruns.h"
#include "parserplugin.h"
#include "results.h"
#include "wholenetwork.h"

#include <QRegularExpression>

#include <set>

namespace Layerscope::LlamaBench {
namespace {

bool isPromptTest(const Result &result)
{
    return result.generated == 0;
}

// As llama-bench spells it: "pp512", "tg128 @ d4096", "pp512+tg128".
QString testName(const QString &prompt, const Result &result)
{
    QStringList parts;
    if (result.prompt > 0)
        parts += "pp" + prompt;
    if (result.generated > 0)
        parts += "tg" + QString::number(result.generated);
    return parts.join(u'+') + (result.depth > 0 ? QString(" @ d%1").arg(result.depth) : QString());
}

void setModel(Conditions &conditions, QString description)
{
    static const QRegularExpression quantised(
        R"(^(.+?) (?:mostly |all )?((?:[IT]?Q|B?F|MXFP|NVFP)\d.*)$)");
    static const QRegularExpression size(" [-–] (S|M|L)(mall|edium|arge)");
    const auto match = quantised.match(description.replace(size, "_\\1"));
    conditions.set(Condition::Model, match.hasMatch() ? match.captured(1) : description);
    conditions.set(Condition::Precision, canonicalDataType(match.captured(2)));
}

// The GPUs that the model was spread over: "RTX 3090", "2× RTX 3090" or "RTX 3090 + RTX 3060".
QString deviceOf(const Result &result)
{
    static const QRegularExpression hostOnly("^(CPU|BLAS|RPC|,)*$");
    static const QRegularExpression number(R"(\d+(?=/|$))");
    if (result.backend.contains(hostOnly) || result.settings.value("dev") == u"none")
        return result.cpu.section(
            ", ", result.backend == u"CPU" ? 0 : -1); // After a BLAS library's name.
    QStringList used;
    for (const QRegularExpressionMatch &match : number.globalMatch(result.settings.value("dev")))
        used += result.gpus.value(match.captured().toInt());
    if (used.isEmpty() && result.settings.value("sm") == u"none")
        used += result.gpus.value(result.settings.value("main_gpu").toInt());
    used.removeAll({});
    if (used.isEmpty())
        used = result.gpus;
    return used.size() > 1 && used.count(used.first()) == used.size()
               ? QString("%1× %2").arg(used.size()).arg(used.first())
               : used.join(" + ");
}

// The tests of one model on one device and back end. Only what varies among them sets them apart.
class Family
{
public:
    void add(const Result &result)
    {
        if (!m_first)
            m_first = result.settings;
        for (const QString &key : m_first->keys() + result.settings.keys()) {
            if (m_first->value(key) != result.settings.value(key))
                m_varying.insert(key);
        }
        for (const char *key : {"n_batch", "n_ubatch"})
            m_batchSettings[key].insert(result.settings.value(key).toInt());
        if (isPromptTest(result) && result.prompt <= largestBatch(result))
            m_singleBatchPrompts.insert(result.prompt);
    }

    // The tokens of one forward pass. A test of both kinds has none.
    std::optional<qint64> batchOf(const Result &result) const
    {
        if (isPromptTest(result))
            return std::min(result.prompt, largestBatch(result));
        return result.prompt == 0 ? std::optional<qint64>(1) : std::nullopt;
    }

    // Runs of one variant are a series, so it leaves out whatever the batch stands for.
    QString variantOf(const Result &result) const
    {
        const qint64 batch = isPromptTest(result) ? *batchOf(result) : -1;
        const bool isInSweepOfLengths = batch == result.prompt && m_singleBatchPrompts.size() > 2
                                        && !m_varying.contains("n_batch")
                                        && !m_varying.contains("n_ubatch");
        QStringList parts = {
            testName(isInSweepOfLengths ? QString() : QString::number(result.prompt), result)};
        for (const auto &[key, value] : result.settings.asKeyValueRange()) {
            // Of several settings that hold the whole prompt, the smallest stands in the series.
            const bool isTheBatch =
                key == batchKey() && batch > 0 && value.toInt() == smallestHolding(batch);
            if (m_varying.contains(key) && !isTheBatch && !value.isEmpty())
                parts += key + ' ' + value;
        }
        return parts.join(", ");
    }

private:
    QString batchKey() const
    {
        return m_varying.contains("n_batch") && !m_varying.contains("n_ubatch") ? "n_batch"
                                                                                : "n_ubatch";
    }

    qint64 smallestHolding(qint64 batch) const
    {
        const std::set<qint64> &settings = m_batchSettings.at(batchKey());
        const auto found = settings.lower_bound(batch);
        return found == settings.end() ? 0 : *found;
    }

    qint64 largestBatch(const Result &result) const
    {
        const auto setting = [&](const QString &key, int byDefault) {
            const int value = result.settings.value(key).toInt();
            return value > 0 ? value : byDefault;
        };
        return std::min(setting("n_batch", std::numeric_limits<int>::max()),
                        setting(batchKey(), 512));
    }

    std::optional<QMap<QString, QString>> m_first;
    QSet<QString> m_varying;
    QSet<qint64> m_singleBatchPrompts;
    std::map<QString, std::set<qint64>> m_batchSettings;
};

Run runOf(const Result &result, const Family &family)
{
    const auto batch = family.batchOf(result);
    const auto tokens = double(batch.value_or(result.prompt + result.generated));
    Layer layer = wholeNetworkLayer(tokens / result.tokensPerS, result.place, result.sourceText);
    layer.name = testName(QString::number(result.prompt), result);
    layer.type = !batch ? "prompt and generation" : isPromptTest(result) ? "prompt" : "generation";
    // A single repetition prints a deviation of zero.
    if (result.spreadPerS > 0)
        layer.spreadS = *layer.timeS * result.spreadPerS / result.tokensPerS;
    if (result.repetitions > 0)
        layer.samples = result.repetitions;
    for (const auto &[key, value] : result.settings.asKeyValueRange())
        layer.details += Detail{Tr::tr("Settings"), key, value};

    Run run{.variant = family.variantOf(result),
            .layers = {layer},
            .stepTimeS = layer.timeS,
            .tokens = tokens};
    setModel(run.conditions, result.model);
    // A back end may leave some of the GPUs that it found unused.
    run.conditions.set(Condition::Device, deviceOf(result),
                       result.gpus.size() > 1 ? Origin::Inferred : Origin::Stated);
    run.conditions.setBatch(batch, Origin::Inferred);
    run.conditions.set(Condition::Pass, inferencePass);
    run.conditions.set(Condition::Clock, hostClock);
    run.conditions.set(Condition::Runtime, "llama.cpp " + result.backend);
    return run;
}

void addRuns(const std::vector<Result> &results, ProfileBuilder &builder)
{
    QHash<QStringList, Family> families;
    const auto familyOf = [&](const Result &result) -> Family & {
        return families[{result.model, result.backend, deviceOf(result)}];
    };
    for (const Result &result : results)
        familyOf(result).add(result);
    AppendedRuns runs(builder);
    for (const Result &result : results)
        runs.add(runOf(result, familyOf(result)));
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
        return {"llama-bench", tr("llama.cpp’s llama-bench, as Markdown, CSV or JSON")};
    }

    Match probe(QByteArrayView head) const override
    {
        return holdsResults(head) ? Match::Certain : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        const std::vector<Result> results = readResults(context.input());
        if (results.empty())
            throw ParseError(tr("the table of llama-bench has no readable result"));
        addRuns(results, builder);
    }
};

} // namespace Layerscope::LlamaBench

#include "llamabenchparser.moc"

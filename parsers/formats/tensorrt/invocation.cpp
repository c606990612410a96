#include "invocation.h"

#include "profilebuilder.h"
#include "quantity.h"
#include "text.h"
#include "tr.h"
#include "wholenetwork.h"

#include <QRegularExpression>

namespace Layerscope::TensorRt {
namespace {

std::optional<double> secondsIn(const QString &milliseconds)
{
    const double seconds =
        parseNumber(QString(milliseconds).replace(u',', u'.')).value_or(0) / 1000;
    return seconds > 0 && isPlausibleTime(seconds) ? std::optional(seconds) : std::nullopt;
}

// As trtexec echoes it, or as it was typed.
bool isCommand(const QString &text)
{
    static const QRegularExpression command(R"(^&&&& |\btrtexec(\.exe)? +--)");
    return text.contains(command);
}

QString stemOf(const QString &path)
{
    static const QRegularExpression folderOrSuffixes(R"(^.*[/\\]|(\.[A-Za-z]+)+$|["'])");
    return QString(path).remove(folderOrSuffixes);
}

// People name a file for each batch and precision, which must not make them different models.
QString modelNamedBy(const QString &path, std::optional<qint64> batch)
{
    // The sizes of EfficientNet and ViT are spelled like batches.
    const QRegularExpression conditions(
        QString(
            R"([-_.](fp32|tf32|b?f16|fp16|fp8|int8|half|best)(?![a-z\d]))"
            R"(|(?<!efficientnet|vit|[-_][a-z])[-_.](b|bs|batch[-_]?(size)?)?[-_]?%1(?![a-z\d]))")
            .arg(batch.value_or(0)),
        QRegularExpression::CaseInsensitiveOption);
    return stemOf(path).remove(conditions);
}

} // namespace

bool Invocation::endsBefore(const QString &text) const
{
    if (m_latencyS && isCommand(text) && !text.startsWith(u"&&&& "))
        return true;
    return text.contains(u"&&&& RUNNING")
           || (m_latencyS
               && (text == u"=== Model Options ===" || text == u"=== Performance summary ==="));
}

bool Invocation::read(const QString &text, Place place)
{
    static const QRegularExpression statistic("^(min|max|mean|median|percentile): ");
    static const QRegularExpression shape(
        R"(^(?:Input inference shapes? ?: \S+?=|(?:Created input|Input) binding for .* with dimensions )(\d+(?:x\d+)*))");
    static const QRegularExpression average(R"(^Average over \d+ runs is (\S+) ms)");
    const bool isUnderHeading = text.contains(statistic);
    if (!isUnderHeading)
        m_heading = text;
    if (isCommand(text)) {
        readCommand(text);
    } else if (text.startsWith(u"* GPU compute time is unstable")) {
        m_variation = parseNumber(text.section(u'=', 1).section(u'%', 0, 0)).value_or(0) / 100;
    } else if (text.startsWith(u"* Throughput may be bound by Enqueue")) {
        m_isBoundByEnqueue = true;
    } else if (const auto input = shape.match(text); input.hasMatch()) {
        if (m_inputShape.isEmpty())
            m_inputShape = input.captured(1).split(u'x');
    } else if (const auto line = average.match(text); line.hasMatch()) {
        const auto meanS = secondsIn(line.captured(1));
        if (!meanS)
            return false;
        m_latencyS = (m_latencyS.value_or(0) * m_averagedLines + *meanS) / (m_averagedLines + 1);
        if (m_averagedLines++ == 0)
            std::tie(m_place, m_sourceText) = std::pair(place, text);
    } else if (isUnderHeading || text.contains(u": min = ")) {
        return readStatistics(isUnderHeading ? m_heading + ": " + text : text, place);
    } else {
        readOption(text.section(u':', 0, 0).toLower(), text.section(u':', 1).trimmed());
    }
    return true;
}

// Releases before 6 print no list of options.
void Invocation::readCommand(const QString &text)
{
    for (const QString &word : words(text)) {
        const QString flag = word.section(u'=', 0, 0);
        const QString value = word.section(u'=', 1);
        if (flag == u"--onnx" || flag == u"--deploy" || flag == u"--uff")
            readOption("model", value);
        else if (flag == u"--loadEngine")
            readOption("load engine", value);
        else if (flag == u"--batch" && !m_statedBatch)
            readOption("batch", value);
        else if ((flag == u"--fp16" || flag == u"--int8") && !m_latencyS)
            m_allowedPrecisions += flag;
    }
}

void Invocation::readOption(const QString &name, const QString &value)
{
    if (value.isEmpty())
        return;
    if (name == u"selected device")
        m_device = value;
    else if (name == u"model" || name == u"prototxt")
        m_modelPath = value;
    else if (name == u"load engine")
        m_enginePath = value;
    else if (name == u"format")
        m_isLoaded = value == u"*";
    else if (name == u"precision")
        m_allowedPrecisions = value;
    else if (name == u"batch" && value.toInt() > 0)
        m_statedBatch = value.toInt();
    else if (name == u"streams" || name == u"inference streams")
        m_streams = value.toInt();
    else if (name == u"dlacore")
        m_usesDla = value.front().isDigit();
    else if (name == u"throughput")
        m_queriesPerS = parseNumber(words(value).value(0));
}

bool Invocation::readStatistics(const QString &text, Place place)
{
    static const QRegularExpression endToEnd(R"( \(end to end.*)");
    static const QRegularExpression figure(
        R"(\b(min|max|mean|median|percentile)(?:\(([\d.]+)%\))?(?: =|:) (\S+) ms(?: at ([\d.]+)%)?)");
    const QString title = text.section(u':', 0, 0);
    const bool isCompute = title.startsWith(u"GPU Compute", Qt::CaseInsensitive);
    const bool isOfHost =
        title == u"Latency" || title.compare(u"Host Latency", Qt::CaseInsensitive) == 0;
    for (const QRegularExpressionMatch &match :
         figure.globalMatch(QString(text).remove(endToEnd))) {
        const auto timeS = secondsIn(match.captured(3));
        if (!timeS && isCompute)
            return false;
        if (!timeS)
            continue;
        const QString name = match.captured(1);
        const double percent =
            name == u"median" ? 50 : (match.captured(2) + match.captured(4)).toDouble();
        m_details += Detail{title, name == u"percentile" ? QString("p%1").arg(percent) : name,
                            formatTime(*timeS)};
        if (isCompute && percent > 0 && percent <= 100)
            m_percentilesS[percent] = *timeS;
        if (name == u"mean" && isOfHost)
            m_hostLatencyS = timeS;
        if (name == u"mean" && isCompute)
            std::tie(m_latencyS, m_place, m_sourceText) = std::tuple(timeS, place, text);
    }
    return true;
}

std::optional<qint64> Invocation::batch() const
{
    // Some releases print "Batch: 1" for an engine with an explicit batch too.
    const bool isInShape = !m_inputShape.isEmpty()
                           && (!m_statedBatch || (m_statedBatch == 1 && m_inputShape.size() > 3));
    return isInShape ? m_inputShape.first().toInt() : m_statedBatch;
}

// These are only allowed, and the builder takes the fastest.
QString Invocation::precision() const
{
    const QString text =
        m_isLoaded || !m_enginePath.isEmpty() ? stemOf(m_enginePath) : m_allowedPrecisions;
    for (const auto &[flag, type] : {std::pair("int8", "int8"),
                                     {"fp8", "float8"},
                                     {"fp16", "float16"},
                                     {"bf16", "bfloat16"},
                                     {"fp32", "float32"}}) {
        if (text.contains(flag, Qt::CaseInsensitive))
            return type;
    }
    return {};
}

void Invocation::describe(Run &run) const
{
    Conditions &conditions = run.conditions;
    conditions.set(Condition::Device, m_device);
    conditions.set(Condition::Model,
                   modelNamedBy(m_modelPath.isEmpty() ? m_enginePath : m_modelPath, batch()),
                   Origin::Inferred);
    conditions.setBatch(batch(), Origin::Inferred);
    conditions.set(Condition::Precision, precision(), Origin::Inferred);
    run.stepTimeS = m_latencyS;
    run.percentilesS = m_percentilesS;
    run.details = m_details;
}

Run Invocation::wholeNetwork() const
{
    Run run{.layers = {wholeNetworkLayer(*m_latencyS, m_place, m_sourceText)}};
    describe(run);
    run.layers.front().details = std::exchange(run.details, {});
    run.conditions.set(Condition::Clock, deviceClock);
    run.notes +=
        Tr::tr("Times are trtexec’s mean GPU compute time; --dumpProfile would add layers.");

    QStringList variant;
    if (m_usesDla)
        variant += "DLA";
    constexpr double notable = 1.25;
    if (m_streams > 1) {
        variant += QString("%1 streams").arg(m_streams);
        // With an implicit batch, trtexec counts each sample as a query.
        const auto queriesPerBatch = double(m_statedBatch.value_or(1));
        run.batchesInFlight = m_queriesPerS.value_or(0) / queriesPerBatch * *m_latencyS;
        run.notes +=
            Tr::tr("With several streams, inferences overlap, so the throughput is trtexec’s own.");
    } else if (m_queriesPerS > 0 && *m_queriesPerS * *m_latencyS * notable < 1) {
        run.notes += Tr::tr("The host or the copies held trtexec to %1 inferences a second, fewer "
                            "than the GPU’s time allows.")
                         .arg(formatRate(*m_queriesPerS));
    } else if (m_isBoundByEnqueue) {
        run.notes +=
            Tr::tr("Launching the kernels may limit the speed, says trtexec; try --useCudaGraph.");
    }
    if (m_hostLatencyS > notable * *m_latencyS)
        run.notes += Tr::tr("Copies to and from the host raise the latency to %1.")
                         .arg(formatTime(*m_hostLatencyS));
    if (m_variation > 0.1)
        run.notes += Tr::tr("The times are unstable: their standard deviation is %1 of their mean.")
                         .arg(formatShare(m_variation));
    run.variant = variant.join(", ");
    return run;
}

} // namespace Layerscope::TensorRt

#include "servingmarks.h"

#include <QRegularExpression>

namespace Layerscope {
namespace {

using Count = std::optional<qint64>;

// No real count has more digits, and sums of these cannot overflow.
Count countOf(const QString &digits)
{
    return digits.isEmpty() || digits.size() > 12 ? Count() : digits.toLongLong();
}

Count sumOf(Count a, Count b)
{
    return a && b ? Count(*a + *b) : Count();
}

// A request that decodes has one token, unless the name gives more.
ServingMark markOf(const char *engine, Count prefills, Count prefillTokens, Count decodes,
                   Count decodeTokens)
{
    ServingMark mark{engine};
    if (prefills > 0)
        mark.kind = decodes > 0 ? StepKind::Mixed : StepKind::Prefill;
    mark.load = {.requests = sumOf(prefills, decodes),
                 .tokens =
                     sumOf(prefills > 0 ? prefillTokens : 0, decodeTokens ? decodeTokens : decodes),
                 .isSpeculative = decodeTokens > decodes};
    if (mark.load.requests == 0)
        mark.part = ServingMark::Part::Idle;
    return mark;
}

std::optional<ServingMark> vllmMarkOf(const QString &name)
{
    static const QRegularExpression pattern(
        R"(^execute_(?:\d+_)?(?:context|new)_(\d+)(?:\((?:sq)?(\d+)[^)]*\))?)"
        R"(.*_(?:generation|cached)_(\d+)(?:\((?:sq)?(\d+)(?:sk(\d+))?)?)");
    const auto match = pattern.match(name);
    if (!match.hasMatch())
        return std::nullopt;
    const auto count = [&](int group) { return countOf(match.captured(group)); };
    ServingMark mark = markOf("vLLM", count(1), count(2), count(3), count(4));
    mark.load.cachedTokens = count(5);
    return mark;
}

ServingMark sglangMarkOf(const QString &name)
{
    static const QRegularExpression field(R"((\w+)=(\d+))");
    QHash<QString, Count> fields;
    for (const QRegularExpressionMatch &match : field.globalMatch(name))
        fields[match.captured(1)] = countOf(match.captured(2));
    const QString mode = name.sliced(5).section(u' ', 0, 0);
    ServingMark mark{.engine = "SGLang", .load = {fields["bs"], fields["g_sq"], fields["g_sk"]}};
    using enum ServingMark::Part;
    if (mode.startsWith(u"IDLE")) {
        mark.part = Idle;
    } else if (mode.startsWith(u"DRAFT") || mode.contains(u"VERIFY")) {
        mark.part = mode.contains(u"VERIFY")   ? Verify
                    : mode.contains(u"EXTEND") ? AfterVerify
                                               : Draft;
        mark.load.isSpeculative = true;
    } else if (mode.contains(u"MIXED")) {
        mark.kind = StepKind::Mixed;
        mark.load.tokens = fields["toks"] ? fields["toks"] : sumOf(fields["c_sq"], fields["g_sq"]);
    } else if (mode.contains(u"EXTEND") || mode.contains(u"PREFILL")) {
        mark.kind = StepKind::Prefill;
        mark.load.tokens = fields["toks"] ? fields["toks"] : fields["c_sq"];
    } else if (!mark.load.tokens) {
        mark.load.tokens = mark.load.requests;
    }
    return mark;
}

std::optional<ServingMark> tensorRtMarkOf(const QString &name)
{
    static const QRegularExpression pattern(
        R"(_forward_step(?: \d+)?: (\d+) ctx reqs, (?:(\d+) ctx tokens, )?(\d+) gen reqs)");
    const auto match = pattern.match(name);
    if (!match.hasMatch())
        return std::nullopt;
    return markOf("TensorRT-LLM", countOf(match.captured(1)), countOf(match.captured(2)),
                  countOf(match.captured(3)), {});
}

} // namespace

std::optional<ServingMark> servingMarkOf(const QString &name)
{
    if (name.startsWith(u"step["))
        return sglangMarkOf(name);
    if (name.startsWith(u"[Executor]"))
        return tensorRtMarkOf(name);
    return name.startsWith(u"execute_") ? vllmMarkOf(name) : std::nullopt;
}

std::optional<qint64> capturedSizeOf(const QString &name)
{
    static const QRegularExpression pattern(R"(^capture_(\d+)_[A-Z])");
    return name.startsWith(u"capture_") ? countOf(pattern.match(name).captured(1)) : Count();
}

} // namespace Layerscope

#include "generateloop.h"

#include <QRegularExpression>

namespace Layerscope {
namespace {

// Products with one token a request, and attention of one query to a cache, have kernels of their
// own.
bool onlyDecodingUses(const EventLabel &label)
{
    static const QRegularExpression decodes("gemv|gemmSN|splitkv|decode|paged|wvSplitK",
                                            QRegularExpression::CaseInsensitiveOption);
    return label.kind == EventKind::Kernel && mayMultiplyMatrices(label.category)
           && label.name.contains(decodes);
}

bool looksUpTokens(const EventLabel &label)
{
    return label.name == u"aten::embedding" || label.name.contains(u"indexSelectSmallIndex");
}

// For each step, the time of its products by the kernel's name.
using Products = QHash<quint32, qint64>;

qint64 sumOf(const Products &products)
{
    return std::reduce(products.begin(), products.end(), qint64(0));
}

} // namespace

void findGeneratePhases(const Timeline &timeline, const Calls &calls,
                        const std::vector<size_t> &positions, std::vector<Step> &steps)
{
    constexpr size_t fewestSteps = 3;
    const std::vector<EventLabel> &labels = timeline.labels;
    if (steps.size() < fewestSteps || std::ranges::any_of(labels, &EventLabel::isBackward)
        || std::ranges::none_of(labels, looksUpTokens)
        || std::ranges::none_of(labels, onlyDecodingUses))
        return;

    const size_t usual = steps.size() / 2;
    std::vector<Products> products(positions.back() + 1);
    bool decodes = false;
    bool attends = false;
    for (const Call &call : calls.all) {
        for (const TimelineEvent *work : calls.workOf(call)) {
            const EventLabel &label = timeline.labelOf(*work);
            if (call.step < 0 || size_t(call.step) >= products.size())
                continue;
            if (label.category == KernelCategory::Matmul)
                products[call.step][calls.names[work->label]] += work->durationNs;
            if (size_t(call.step) == positions[usual]) {
                decodes = decodes || onlyDecodingUses(label);
                attends = attends || label.category == KernelCategory::Attention
                          || label.name.contains(u"softmax", Qt::CaseInsensitive);
            }
        }
    }
    // A prompt has many more rows, for which the library picks other kernels.
    const Products &usualProducts = products[positions[usual]];
    const auto readsPrompt = [&](size_t position) {
        Products others = products[position];
        others.removeIf(
            [&](const Products::iterator &one) { return usualProducts.contains(one.key()); });
        return 2 * sumOf(others) > sumOf(products[position])
               && sumOf(products[position]) > sumOf(usualProducts);
    };
    if (!decodes || !attends
        || 2 * std::ranges::count_if(positions, readsPrompt) >= std::ssize(positions))
        return;
    for (size_t index = 0; index < steps.size(); ++index)
        steps[index].kind = readsPrompt(positions[index]) ? StepKind::Prefill : StepKind::Decode;
}

} // namespace Layerscope

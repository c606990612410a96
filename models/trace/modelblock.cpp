#include "modelblock.h"

#include "periods.h"

#include <QHash>
#include <QRegularExpression>

namespace Layerscope {
namespace {

using enum KernelCategory;

// Inductor names a norm after its reduction alone.
KernelCategory roleOf(const EventLabel &label)
{
    const KernelCategory category = categoryOfKernel(label.name);
    return category == Reduction && label.name.startsWith(u"triton_") ? Normalization : category;
}

// Attention reaches from the products that make its queries to the one that takes its output.
void markAttention(const std::vector<KernelCategory> &roles, qsizetype core,
                   std::vector<BlockPart> &parts)
{
    constexpr qsizetype furthest = 40;
    qsizetype first = core;
    bool hasProduct = false;
    for (; first > std::max<qsizetype>(core - furthest, 0); --first) {
        const KernelCategory role = roles[first - 1];
        if (role == Attention || role == Communication
            || (hasProduct && (role == Normalization || role == Reduction)))
            break;
        hasProduct = hasProduct || role == Matmul;
    }
    qsizetype last = core;
    while (last + 1 < std::min<qsizetype>(std::ssize(roles), core + furthest)
           && roles[last] != Matmul)
        ++last;
    std::fill(parts.begin() + first, parts.begin() + last + 1, BlockPart::Attention);
}

std::vector<BlockPart> partsOf(const std::vector<KernelCategory> &roles, bool hasExperts)
{
    std::vector parts(roles.size(), hasExperts ? BlockPart::Experts : BlockPart::Mlp);
    for (qsizetype at = 0; at < std::ssize(roles); ++at) {
        if (roles[at] == Attention)
            markAttention(roles, at, parts);
    }
    for (size_t at = 0; at < roles.size(); ++at) {
        if (roles[at] == Normalization || roles[at] == Communication)
            parts[at] =
                roles[at] == Normalization ? BlockPart::Normalization : BlockPart::Communication;
    }
    return parts;
}

} // namespace

QString blockPartKey(BlockPart part)
{
    return QStringList{"attention", "mlp", "experts", "normalization",
                       "communication"}[qsizetype(part)];
}

std::optional<BlockLayout> findBlocks(const Timeline &timeline, KernelSequence kernels)
{
    static const QRegularExpression routes("moe|expert|routing|top_?k|grouped",
                                           QRegularExpression::CaseInsensitiveOption);
    QHash<QString, quint32> numbers;
    std::vector<KernelCategory> rolesByNumber;
    std::vector<quint32> items;
    std::vector<KernelCategory> roles;
    std::vector<qint64> productsBefore = {0};
    for (const TimelineEvent *kernel : kernels) {
        const EventLabel &label = timeline.labelOf(*kernel);
        items.push_back(
            *numbers.insert(label.name, numbers.value(label.name, quint32(numbers.size()))));
        if (items.back() == rolesByNumber.size())
            rolesByNumber.push_back(roleOf(label));
        roles.push_back(rolesByNumber[items.back()]);
        productsBefore.push_back(productsBefore.back() + (roles.back() == Matmul ? 1 : 0));
    }
    if (productsBefore.back() == 0 || std::ranges::count(rolesByNumber, Attention) == 0)
        return std::nullopt;

    std::vector<Period> periods = periodsOf(items, productsBefore, 0.5);
    std::erase_if(periods, [&](const Period &period) {
        const auto typical =
            std::span(roles).subspan(period.borders[period.typical], period.length());
        return std::ranges::count(typical, Attention) == 0
               || std::ranges::count(typical, Matmul) == 0;
    });
    if (periods.empty())
        return std::nullopt;
    const Period &best = *std::ranges::max_element(periods, {}, &Period::agreement);
    const bool hasExperts =
        std::ranges::any_of(kernels.subspan(best.borders[best.typical], best.length()),
                            [&](const TimelineEvent *kernel) {
                                return timeline.labelOf(*kernel).name.contains(routes);
                            });
    return BlockLayout{best.borders, best.typical, partsOf(roles, hasExperts)};
}

ModelBlock foldBlocks(const Timeline &timeline, KernelSequence kernels, const BlockLayout &layout)
{
    const std::vector<size_t> &borders = layout.borders;
    ModelBlock block{int(borders.size() - 1)};
    QHash<QString, QList<size_t>> places;
    for (size_t at = borders[layout.typical]; at < borders[layout.typical + 1]; ++at) {
        const QString &name = timeline.labelOf(*kernels[at]).name;
        places[name] += block.kernels.size();
        block.kernels.push_back({name, layout.parts[at], 0, kernels[at]->span()});
    }
    // A copy may differ a little, so its kernels go by their names and not by their positions.
    for (size_t copy = 0; copy + 1 < borders.size(); ++copy) {
        QHash<QString, qsizetype> seen;
        for (size_t at = borders[copy]; at < borders[copy + 1]; ++at) {
            const QString &name = timeline.labelOf(*kernels[at]).name;
            if (const QList<size_t> own = places.value(name); seen[name] < own.size())
                block.kernels[own[seen[name]++]].timeS += kernels[at]->span().seconds();
        }
    }
    return block;
}

} // namespace Layerscope

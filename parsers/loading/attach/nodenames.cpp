#include "nodenames.h"

#include <QRegularExpression>

namespace Layerscope {
namespace {

// As a compiler writes it into an identifier.
QString plainName(QString name)
{
    static const QRegularExpression punctuation(R"([\W_]+)");
    return name.replace(punctuation, " ").trimmed();
}

// TensorRT's layer information has these.
QStringList namesInMetadata(const Layer &row)
{
    static const QRegularExpression entry(R"(\[ONNX Layer: (.+?)\](?=\s*\[|\s*$))");
    QStringList names;
    for (const Detail &detail : row.details) {
        for (const auto &match : entry.globalMatch(detail.value))
            names += match.captured(1);
    }
    return names;
}

} // namespace

NodeNames::NodeNames(const std::vector<Layer> &nodes)
{
    for (int node = int(nodes.size()) - 1; node >= 0; --node) {
        m_byName[nodes[node].name] = node;
        for (const Tensor &output : nodes[node].outputs)
            m_byOutput[output.name] = node;
        const QString plain = plainName(nodes[node].name);
        m_byPlainName.insert(plain, m_byPlainName.contains(plain) ? -1 : node);
    }
    m_byOutput.remove({});
}

NodeNames::Named NodeNames::of(const Layer &row) const
{
    if (const QStringList names = namesInMetadata(row); !names.isEmpty())
        return {.nodes = findAll(names), .areAll = true};
    if (m_byName.contains(row.name))
        return {{m_byName[row.name]}};
    // A conversion's name may hold that of the layer it serves.
    if (row.role == Role::Conversion && row.type == u"Reformat")
        return {};

    static const QRegularExpression foreign(R"(^\{ForeignNode\[(.+)\.\.\.(.+)\]\}$)");
    static const QRegularExpression joints(R"( \+ | \|\| |, |PWN\(|\))");
    if (const auto ends = foreign.match(row.name); ends.hasMatch()) {
        const QList<int> nodes =
            findAll(ends.captured(1).split(joints) + ends.captured(2).split(joints));
        return {.nodes = nodes, .areAll = true, .areEnds = true};
    }
    const QStringList parts = row.name.split(joints, Qt::SkipEmptyParts);
    return {.nodes = findAll(parts), .areAll = parts.size() > 1};
}

int NodeNames::find(QString name) const
{
    // What ONNX Runtime, TensorRT and OpenVINO add to a name, the outermost first.
    static const std::array additions = {
        QRegularExpression(R"(_token_\d+$)"), QRegularExpression(R"(^fused |_quant$|_myl\d+_\d+$)"),
        QRegularExpression(R"(/\w+/?$)"), QRegularExpression(R"(/\w+/?$)")};
    // ONNX Runtime names a node of its blocked layout after a tensor.
    static const QRegularExpression blocked(R"((_bn|_mul)?_nchwc(_token_\d+)?$)");
    if (const qsizetype suffix = name.indexOf(blocked); suffix > 0)
        return m_byOutput.value(name.first(suffix),
                                m_byOutput.value(name.section("_nchwc", 0, -2), -1));

    const auto lookUp = [this](const QString &text) {
        return m_byName.value(text, m_byOutput.value(text, -1));
    };
    const bool isGenerated = name.contains(u"_myl");
    int node = lookUp(name);
    for (size_t step = 0; node < 0 && step < additions.size(); ++step) {
        node = lookUp(name.remove(additions[step]));
        if (node < 0 && isGenerated)
            node = m_byPlainName.value(plainName(name), -1);
    }
    return node;
}

QList<int> NodeNames::findAll(const QStringList &names) const
{
    QList<int> nodes;
    for (const QString &name : names) {
        if (const int node = find(name); node >= 0)
            nodes += node;
    }
    std::ranges::sort(nodes);
    nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
    return nodes;
}

} // namespace Layerscope

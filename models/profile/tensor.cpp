#include "tensor.h"

#include <QHash>
#include <QRegularExpression>

#include <algorithm>

namespace Layerscope {

bool isKnown(const Shape &shape)
{
    return std::ranges::all_of(shape, [](qint64 size) { return size >= 0; });
}

std::optional<qint64> elementCount(const Shape &shape)
{
    qint64 count = 1;
    for (const qint64 size : shape) {
        if (size < 0 || qMulOverflow(count, size, &count))
            return std::nullopt;
    }
    return count;
}

QString shapeText(const Shape &shape, QChar separator)
{
    QString text;
    for (const qint64 size : shape) {
        if (!text.isEmpty())
            text += separator;
        text += size < 0 ? QStringLiteral("?") : QString::number(size);
    }
    return text;
}

std::optional<Shape> parseShape(QStringView text)
{
    static const QRegularExpression separator("[x×,]");
    Shape shape;
    for (const QString &part : text.toString().split(separator)) {
        bool isNumber = false;
        const qint64 size = part.toLongLong(&isNumber);
        if (isNumber ? size < 0 : part != u"?")
            return std::nullopt;
        shape += isNumber ? size : unknownSize;
    }
    return shape;
}

QString canonicalDataType(const QString &spelling)
{
    static const QHash<QString, QString> aliases = {
        {"float", "float32"},  {"fp32", "float32"},        {"f32", "float32"},
        {"half", "float16"},   {"fp16", "float16"},        {"f16", "float16"},
        {"double", "float64"}, {"fp64", "float64"},        {"f64", "float64"},
        {"bf16", "bfloat16"},  {"fp8", "float8"},          {"long int", "int64"},
        {"long", "int64"},     {"i64", "int64"},           {"int", "int32"},
        {"i32", "int32"},      {"short int", "int16"},     {"i16", "int16"},
        {"i8", "int8"},        {"signed char", "int8"},    {"ui8", "uint8"},
        {"u8", "uint8"},       {"unsigned char", "uint8"},
    };
    QString name = spelling.trimmed().toLower();
    if (name.contains(u':') || name.contains(u'.'))
        name.remove("c10::").remove("torch.");
    return aliases.value(name, name);
}

std::optional<double> bytesPerElement(const QString &dataType)
{
    if (dataType == u"bool")
        return 1;
    if (dataType == u"tf32")
        return 4;
    const auto isDigit = [](QChar c) { return c.isDigit(); };
    const auto *const first = std::ranges::find_if(dataType, isDigit);
    const int bits = QStringView(first, std::find_if_not(first, dataType.end(), isDigit)).toInt();
    return bits > 0 ? std::optional(bits / 8.0) : std::nullopt;
}

} // namespace Layerscope

#pragma once

#include <QList>
#include <QString>

#include <optional>

namespace Layerscope {

// Sizes along each axis. A negative size is not known.
using Shape = QList<qint64>;
constexpr qint64 unknownSize = -1;

bool isKnown(const Shape &shape);
// Nothing if a size is unknown or the product overflows.
std::optional<qint64> elementCount(const Shape &shape);
// "768×17×17", with "?" for an unknown size.
QString shapeText(const Shape &shape, QChar separator = u'×');
// Reads what shapeText() writes, with "×", "x" or "," between the sizes.
std::optional<Shape> parseShape(QStringView text);

// One spelling ("float16") for the many that tools use ("Half", "fp16", "c10::Half").
QString canonicalDataType(const QString &spelling);
std::optional<double> bytesPerElement(const QString &dataType);

struct Tensor
{
    QString name;
    std::optional<Shape> shape; // An empty shape is a scalar.
    QString dataType;

    std::optional<qint64> elements() const { return shape ? elementCount(*shape) : std::nullopt; }
};

} // namespace Layerscope

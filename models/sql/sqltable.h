#pragma once

#include <QString>

#include <functional>
#include <optional>
#include <variant>
#include <vector>

namespace Layerscope::Sql {

// A view of UTF-8 text must outlive the query. Empty text is null.
using Value = std::variant<std::monostate, qint64, double, QByteArrayView, QString>;

template<typename T>
Value orNull(const std::optional<T> &known)
{
    return known ? Value(*known) : Value();
}

// A table whose cells are worked out when a query asks for them, so no event is copied.
struct Table
{
    struct Column
    {
        enum class Type { Integer, Real, Text, EventId, LayerId };

        QByteArray name;
        Type type = Type::Text;
        QString meaning;
        std::function<Value(size_t run, size_t row)> cell;

        QByteArray sqlType() const
        {
            return type == Type::Text ? "TEXT" : type == Type::Real ? "REAL" : "INTEGER";
        }
    };

    QByteArray name;
    QString meaning;
    std::function<size_t(size_t run)> rows; // It is called before that run's cells.
    std::vector<Column> columns;
};

} // namespace Layerscope::Sql

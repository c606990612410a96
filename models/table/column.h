#pragma once

#include "conditions.h"
#include "quantity.h"

#include <QVariant>

#include <functional>

namespace Layerscope {

enum class Emphasis { None, Inferred, AtLeast, AtMost, Best };

// One value of a table, in base units. An invalid value is unknown.
struct Cell
{
    Cell() = default;
    Cell(const QString &text)
        : value(text.isEmpty() ? QVariant() : text)
    {}
    Cell(bool flag)
        : value(flag)
    {}
    Cell(int number)
        : value(double(number))
    {}
    Cell(qint64 number)
        : value(double(number))
    {}
    Cell(double number)
        : value(number)
    {}
    template<typename T>
    Cell(const std::optional<T> &known)
        : Cell(known ? Cell(*known) : Cell())
    {}

    Cell &&marked(Emphasis mark, bool applies = true) &&
    {
        if (applies && value.isValid())
            emphasis = mark;
        return std::move(*this);
    }
    // Shows other words on screen. Files still get the value.
    Cell &&shownAs(const QString &words) &&
    {
        text = words;
        return std::move(*this);
    }

    QVariant value;
    QString text;
    Emphasis emphasis = Emphasis::None;
};

inline Cell conditionCell(const Conditions &conditions, Condition condition)
{
    Cell cell =
        condition == Condition::Batch ? Cell(conditions.batch()) : Cell(conditions[condition]);
    return std::move(cell)
        .shownAs(conditions[condition])
        .marked(Emphasis::Inferred, conditions.origin(condition) == Origin::Inferred);
}

enum class Visibility {
    Shown, // Unless it is blank throughout.
    Optional, // The user can turn it on.
    FilesOnly, // In CSV and JSON.
};

inline Visibility shownIf(bool isShown)
{
    return isShown ? Visibility::Shown : Visibility::Optional;
}

// The one definition of a column, for the window, the terminal, CSV and JSON.
struct Column
{
    QString key;
    QString title;
    Unit unit = Unit::None;
    QString meaning;
    std::function<Cell(int row)> cell; // Several threads may call it at once.
    Visibility visibility = Visibility::Shown;
    bool hasBar = false;
    // In a CSV, the released columns keep their places, "notices" and "sources" among them. One
    // that was added later has this set, and goes after them all.
    bool followsCaption = false;

    QString textOf(const Cell &cell) const;
};

inline QList<Column> addedLater(QList<Column> columns)
{
    for (Column &column : columns)
        column.followsCaption = true;
    return columns;
}

} // namespace Layerscope

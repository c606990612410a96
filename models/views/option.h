#pragma once

#include "runview.h"

#include <QVariantMap>

#include <functional>

namespace Layerscope {

// One thing that the user can set on a view: a control in the window, a key in a workspace, and
// perhaps a flag. Keys and flags are released, so they stay as they are.
struct Option
{
    // What a workspace stores, and the member of a view's options that takes it.
    enum class Kind {
        Choice, // A choice's key; an enum in the order of the choices.
        Switch, // bool
        Text, // QString
        Duration, // Milliseconds, 0 for none; std::optional<double> in seconds. A choice allows 0.
        Number, // A count or null; std::optional<qint64>. The first choice names 0.
        Run, // RunId
        List, // QStringList, of the keys of choices if it has any. Its flag may be repeated.
    };

    struct Choice
    {
        QString key;
        QString text;
    };

    struct Flag
    {
        QString name; // Empty if there is no flag.
        QString valueName; // Empty if it takes no value.
        QString help;
        QVariantMap implies; // What else giving the flag sets, by key.
        QString choicePrefix; // Stands before the flag's value in the key of the choice.
    };

    QString key;
    QString title;
    QList<Choice> choices;
    Flag flag;
    bool isForChartOnly = false;
    // The choice of a command that neither a flag nor a workspace directs, if that is not the
    // first.
    QString commandDefault;
    bool isRestored = true; // From a workspace.
    Kind kind = Kind::Choice;

    // -1 if there is no such choice.
    int choiceIndex(const QVariant &value) const;
    // The stored form, or the default for a value that is missing or makes no sense.
    QVariant normalized(const QVariant &value) const;
};

// Views share these flags, since "chart" takes those of all of them.
Option filterOption();
Option libraryFramesOption();
Option::Flag orderFlag();
Option::Flag showFlag();

// Ties an option to a member of a view's struct of options, whose type gives the option its kind.
template<typename Options>
struct BoundOption
{
    template<typename T>
    BoundOption(T Options::*member, Option described)
        : option(std::move(described))
    {
        const auto bind = [&](Option::Kind kind, auto convert) {
            option.kind = kind;
            assign = [member, convert, own = option](Options &options, const QVariantMap &values) {
                options.*member = convert(own, own.normalized(values[own.key]));
            };
        };
        using enum Option::Kind;
        if constexpr (std::is_same_v<T, RunId>)
            bind(Run, [](const Option &, const QVariant &value) { return runIn(value); });
        else if constexpr (std::is_same_v<T, QStringList>)
            bind(List, [](const Option &, const QVariant &value) { return value.toStringList(); });
        else if constexpr (std::is_enum_v<T>)
            bind(Choice,
                 [](const Option &own, const QVariant &key) { return T(own.choiceIndex(key)); });
        else if constexpr (std::is_same_v<T, std::optional<double>>)
            bind(Duration, [](const Option &, const QVariant &ms) {
                return ms.toDouble() > 0 ? T(ms.toDouble() / 1000) : T();
            });
        else if constexpr (std::is_same_v<T, std::optional<qint64>>)
            bind(Number, [](const Option &, const QVariant &value) {
                return value.isValid() ? T(value.toLongLong()) : T();
            });
        else
            bind(std::is_same_v<T, bool> ? Switch : Text,
                 [](const Option &, const QVariant &value) { return value.value<T>(); });
    }

    Option option;
    std::function<void(Options &, const QVariantMap &values)> assign;
};

} // namespace Layerscope

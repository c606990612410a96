#include "conditions.h"

#include "tensor.h"
#include "tr.h"

namespace Layerscope {

QString conditionKey(Condition condition)
{
    static const QStringList keys = {"model", "device",    "batch",  "pass",
                                     "clock", "precision", "runtime"};
    return keys[qsizetype(condition)];
}

std::optional<Condition> conditionFromKey(const QString &key)
{
    for (const Condition condition : allConditions) {
        if (conditionKey(condition) == key)
            return condition;
    }
    return std::nullopt;
}

QString conditionTitle(Condition condition)
{
    const QStringList titles = {Tr::tr("Model"),  Tr::tr("Device"), Tr::tr("Batch"),
                                Tr::tr("Pass"),   Tr::tr("Clock"),  Tr::tr("Precision"),
                                Tr::tr("Runtime")};
    return titles[qsizetype(condition)];
}

QStringList conditionChoices(Condition condition)
{
    switch (condition) {
    case Condition::Pass: return {inferencePass, trainingPass};
    case Condition::Clock: return {deviceClock, hostClock, replayClock};
    default: return {};
    }
}

std::optional<QString> normalizedCondition(Condition condition, const QString &text)
{
    QString value = text.simplified();
    if (value.isEmpty())
        return value;
    if (condition == Condition::Batch) {
        const qint64 batch = value.toLongLong();
        return batch > 0 ? std::optional(QString::number(batch)) : std::nullopt;
    }
    if (condition == Condition::Precision)
        return canonicalDataType(value);

    const QStringList choices = conditionChoices(condition);
    for (const QString &choice : choices) {
        // Takes "train" and "training step" alike.
        if (value.startsWith(choice.left(5), Qt::CaseInsensitive))
            return choice;
    }
    return choices.isEmpty() ? std::optional(value) : std::nullopt;
}

std::optional<qint64> Conditions::batch() const
{
    const qint64 batch = (*this)[Condition::Batch].toLongLong();
    return batch > 0 ? std::optional(batch) : std::nullopt;
}

QString Conditions::describe(Condition condition) const
{
    QString text = (*this)[condition];
    if (condition == Condition::Pass && text == trainingPass)
        text = Tr::tr("training step");
    else if (condition == Condition::Clock && text == replayClock)
        text = Tr::tr("replay time");
    else if (condition == Condition::Clock)
        text = text == hostClock ? Tr::tr("host time") : Tr::tr("device time");

    switch (origin(condition)) {
    case Origin::Unknown: return Tr::tr("unknown");
    case Origin::Inferred: return Tr::tr("%1 (inferred)").arg(text);
    case Origin::User: return Tr::tr("%1 (set by you)").arg(text);
    case Origin::Stated: break;
    }
    return text;
}

QString Conditions::inferredKeys() const
{
    QStringList keys;
    for (const Condition condition : allConditions) {
        if (origin(condition) == Origin::Inferred)
            keys += conditionKey(condition);
    }
    return keys.join(u' ');
}

void Conditions::set(Condition condition, const QString &value, Origin origin)
{
    m_entries[size_t(condition)] = {value, value.isEmpty() ? Origin::Unknown : origin};
}

void Conditions::setBatch(std::optional<qint64> batch, Origin origin)
{
    constexpr qint64 largest = 1'000'000'000'000;
    set(Condition::Batch, batch > 0 && batch <= largest ? QString::number(*batch) : QString(),
        origin);
}

} // namespace Layerscope

#pragma once

#include <QString>

#include <array>
#include <optional>

namespace Layerscope {

enum class Condition { Model, Device, Batch, Pass, Clock, Precision, Runtime };
constexpr std::array allConditions = {Condition::Model,  Condition::Device, Condition::Batch,
                                      Condition::Pass,   Condition::Clock,  Condition::Precision,
                                      Condition::Runtime};

enum class Origin { Unknown, Stated, Inferred, User };

// The values of Condition::Pass and Condition::Clock.
inline const QString inferencePass = QStringLiteral("inference");
inline const QString trainingPass = QStringLiteral("training");
inline const QString deviceClock = QStringLiteral("device");
inline const QString hostClock = QStringLiteral("host");
// Each kernel alone, with flushed caches and at a fixed frequency.
inline const QString replayClock = QStringLiteral("replay");

// The name in CSV, JSON and --set.
QString conditionKey(Condition condition);
std::optional<Condition> conditionFromKey(const QString &key);
QString conditionTitle(Condition condition);
// The only values that the condition takes; empty if it takes any text.
QStringList conditionChoices(Condition condition);
// The standard spelling of what somebody typed, or nothing if the condition cannot take it.
std::optional<QString> normalizedCondition(Condition condition, const QString &text);

// Under what a run was measured, and how each fact is known. An empty value is unknown.
class Conditions
{
public:
    const QString &operator[](Condition condition) const { return entry(condition).value; }
    Origin origin(Condition condition) const { return entry(condition).origin; }
    std::optional<qint64> batch() const;
    // "training step (inferred)"
    QString describe(Condition condition) const;

    // The keys of the inferred conditions, with spaces between them.
    QString inferredKeys() const;

    void set(Condition condition, const QString &value, Origin origin = Origin::Stated);
    void setBatch(std::optional<qint64> batch, Origin origin = Origin::Stated);

private:
    struct Entry
    {
        QString value;
        Origin origin = Origin::Unknown;
    };
    const Entry &entry(Condition condition) const { return m_entries[size_t(condition)]; }

    std::array<Entry, allConditions.size()> m_entries;
};

} // namespace Layerscope

// Field numbers are those of xplane.proto and hlo.proto in OpenXLA.

#include "space.h"
#include "text.h"
#include "tr.h"
#include "wire.h"

#include <QtEndian>

#include <map>
#include <unordered_map>

namespace Layerscope::XProf {
namespace {

using Protobuf::forEachField;
using Protobuf::WireField;

WireField fieldOf(QByteArrayView message, int number)
{
    WireField found;
    forEachField(message, [&](const WireField &field) {
        if (field.number == number)
            found = field;
    });
    return found;
}

void forEachNested(QByteArrayView message, int number,
                   const std::function<void(QByteArrayView)> &take)
{
    forEachField(message, [&](const WireField &field) {
        if (field.number == number)
            take(field.bytes);
    });
}

struct Stat
{
    enum Value { Real = 2, Unsigned = 3, Signed = 4, Text = 5, Bytes = 6, Reference = 7 };

    explicit Stat(QByteArrayView message)
    {
        forEachField(message, [this](const WireField &field) {
            if (field.number == 1)
                id = field.value;
            else
                value = field;
        });
    }

    quint64 id = 0;
    WireField value;
};

// A plane names its events and their statistics only after its lines, so events wait in this form.
class PlaneReader
{
public:
    void addLine() { m_lines.emplace_back(); }

    void takeOfPlane(const WireField &field)
    {
        enum { Name = 2, EventMetadata = 4, StatMetadata = 5, PlaneStat = 6 };
        if (field.number == Name)
            m_plane.name = decodeText(field.bytes);
        else if (field.number == EventMetadata)
            m_eventMetadata[fieldOf(field.bytes, 1).value] =
                fieldOf(field.bytes, 2).bytes.toByteArray();
        else if (field.number == StatMetadata)
            m_statNames[fieldOf(field.bytes, 1).value] =
                decodeText(fieldOf(fieldOf(field.bytes, 2).bytes, 2).bytes);
        else if (field.number == PlaneStat)
            m_planeStats += field.bytes.toByteArray();
    }

    // Returns false for a damaged event.
    bool takeOfLine(const WireField &field)
    {
        enum { Name = 2, Start = 3, Events = 4, DisplayName = 11 };
        WaitingLine &line = m_lines.back();
        if (field.number == DisplayName || (field.number == Name && line.name.isEmpty()))
            line.name = decodeText(field.bytes);
        else if (field.number == Start)
            line.startNs = qint64(field.value);
        return field.number != Events || addEvent(line, field.bytes);
    }

    void finish(Space &space, Input &input) &&
    {
        for (const QByteArray &stat : std::as_const(m_planeStats))
            addStat(m_plane.stats, Stat(stat));
        if (m_plane.name == u"/host:metadata")
            addPrograms(space);
        for (WaitingLine &line : m_lines) {
            input.checkCancelled();
            resolveLine(line, input);
        }
        space.planes.push_back(std::move(m_plane));
    }

private:
    struct WaitingEvent
    {
        qint64 offsetPs = 0;
        qint64 durationPs = 0;
        quint32 texts = 0; // Its metadata's id, and its statistics that are no whole numbers.
        quint32 numbers = 0; // How many of its line's.
    };

    struct WaitingLine
    {
        QString name;
        qint64 startNs = 0;
        std::deque<WaitingEvent> events;
        // The statistic and its value's lower half, which is all of a correlation or a step's
        // number.
        std::deque<std::pair<quint32, quint32>> numbers;
    };

    bool addEvent(WaitingLine &line, QByteArrayView message)
    {
        enum { Metadata = 1, Offset = 2, Duration = 3, EventStat = 4, Occurrences = 5 };
        WaitingEvent event;
        bool isCounted = false;
        m_key.assign(sizeof(quint64), '\0');
        const bool isWhole = forEachField(message, [&](const WireField &field) {
            if (field.number == Metadata) {
                qToUnaligned(field.value, m_key.data());
            } else if (field.number == Offset || field.number == Duration) {
                (field.number == Offset ? event.offsetPs : event.durationPs) = qint64(field.value);
            } else if (field.number == Occurrences) {
                isCounted = true;
            } else if (field.number == EventStat) {
                const Stat stat(field.bytes);
                if (stat.value.number == Stat::Unsigned || stat.value.number == Stat::Signed) {
                    line.numbers.emplace_back(quint32(stat.id), quint32(stat.value.value));
                    ++event.numbers;
                } else if (stat.value.number == Stat::Text
                           || stat.value.number == Stat::Reference) {
                    const auto size = quint32(field.bytes.size());
                    m_key.append(reinterpret_cast<const char *>(&size), sizeof size)
                        .append(field.bytes.data(), size);
                }
            }
        });
        if (!isWhole || isCounted) {
            line.numbers.resize(line.numbers.size() - event.numbers);
            return isWhole;
        }
        const auto [entry, isNew] = m_textNumbers.try_emplace(m_key, quint32(m_texts.size()));
        if (isNew)
            m_texts.push_back(&entry->first);
        event.texts = entry->second;
        line.events.push_back(event);
        return true;
    }

    void addStat(Stats &stats, const Stat &stat) const
    {
        const QString name = m_statNames.value(stat.id);
        if (!usedStats().contains(name.toUtf8()))
            return;
        const WireField &value = stat.value;
        if (value.number == Stat::Real && value.bytes.size() == sizeof(double))
            stats[name] = QString::number(qFromLittleEndian<double>(value.bytes.data()), 'g', 17);
        else if (value.number == Stat::Reference)
            stats[name] = m_statNames.value(value.value);
        else if (value.number == Stat::Text)
            stats[name] = decodeText(value.bytes);
        else if (value.type == Protobuf::Varint)
            stats[name] = QString::number(value.value);
    }

    Signature signatureOf(QByteArrayView texts) const
    {
        enum { Name = 2, DisplayName = 4, MetadataStat = 5 };
        const QByteArray metadata = m_eventMetadata.value(qFromUnaligned<quint64>(texts.data()));
        Signature signature{decodeText(fieldOf(metadata, Name).bytes),
                            decodeText(fieldOf(metadata, DisplayName).bytes)};
        forEachNested(metadata, MetadataStat,
                      [&](QByteArrayView stat) { addStat(signature.stats, Stat(stat)); });
        for (texts = texts.sliced(sizeof(quint64)); !texts.isEmpty();) {
            const qsizetype size = qFromUnaligned<quint32>(texts.data());
            addStat(signature.stats, Stat(texts.sliced(sizeof(quint32), size)));
            texts = texts.sliced(sizeof(quint32) + size);
        }
        return signature;
    }

    void resolveLine(WaitingLine &waiting, Input &input)
    {
        constexpr qint64 farthestNs = qint64(1) << 61;
        constexpr qint64 longestPs = qint64(1) << 56;
        const auto idOf = [this](const char *name) {
            return qint64(m_statNames.key(name, quint64(-1)));
        };
        const qint64 correlationId = idOf("correlation_id");
        const qint64 programId = idOf("program_id");
        const qint64 stepId = idOf("step_num");
        EventLine &line = m_plane.lines.emplace_back(EventLine{waiting.name});
        for (; !waiting.events.empty(); waiting.events.pop_front()) {
            const WaitingEvent &event = waiting.events.front();
            quint32 correlation = 0;
            qint64 program = -1;
            qint64 step = -1;
            for (quint32 index = 0; index < event.numbers; ++index, waiting.numbers.pop_front()) {
                const auto [id, value] = waiting.numbers.front();
                correlation = id == correlationId ? value : correlation;
                program = id == programId ? value : program;
                step = id == stepId ? value : step;
            }
            if (event.durationPs < 0 || event.durationPs > longestPs || waiting.startNs > farthestNs
                || waiting.startNs < -farthestNs) {
                input.reportLoss(Tr::tr("an event’s time is impossible, so it was skipped"));
                continue;
            }
            const auto [entry, isNew] = m_signatures.try_emplace(
                {event.texts, program, step}, quint32(m_plane.signatures.size()));
            if (isNew) {
                Stats &stats =
                    m_plane.signatures.emplace_back(signatureOf(*m_texts[event.texts])).stats;
                if (program >= 0)
                    stats["program_id"] = QString::number(program);
                if (step >= 0)
                    stats["step_num"] = QString::number(step);
            }
            // Rounding both ends alike keeps events within those around them.
            const qint64 startNs = waiting.startNs + event.offsetPs / 1000;
            line.events.push_back(
                {{startNs, startNs + (event.offsetPs % 1000 + event.durationPs) / 1000},
                 entry->second,
                 correlation});
        }
    }

    // An entry is named "jit_train(10)", and has the compiled module.
    void addPrograms(Space &space) const
    {
        for (const QByteArray &metadata : m_eventMetadata) {
            const QString id = QString::number(quint32(decodeText(fieldOf(metadata, 2).bytes)
                                                           .section(u'(', -1)
                                                           .remove(u')')
                                                           .toULongLong()));
            const auto addInstruction = [&](QByteArrayView instruction) {
                space.instructions[{id, decodeText(fieldOf(instruction, 1).bytes)}] = {
                    decodeText(fieldOf(instruction, 2).bytes),
                    decodeText(fieldOf(fieldOf(instruction, 7).bytes, 2).bytes)};
            };
            forEachNested(metadata, 5, [&](QByteArrayView stat) {
                forEachNested(fieldOf(fieldOf(stat, Stat::Bytes).bytes, 1).bytes, 3,
                              [&](QByteArrayView computation) {
                                  forEachNested(computation, 2, addInstruction);
                              });
            });
        }
    }

    Plane m_plane;
    std::vector<WaitingLine> m_lines;
    QMap<quint64, QByteArray> m_eventMetadata;
    QHash<quint64, QString> m_statNames;
    QByteArrayList m_planeStats;
    std::string m_key;
    std::unordered_map<std::string, quint32> m_textNumbers;
    std::vector<const std::string *> m_texts;
    std::map<std::tuple<quint32, qint64, qint64>, quint32> m_signatures;
};

class SpaceReader : public Protobuf::FieldVisitor
{
public:
    explicit SpaceReader(Input &input)
        : m_input(input)
    {}

    bool enter(int depth, int number) override
    {
        if (depth == 0 && number == 1)
            m_plane.emplace();
        else if (depth == 1 && number == 3)
            m_plane->addLine();
        else
            return false;
        return true;
    }

    void leave(int depth) override
    {
        if (depth == 0)
            std::move(*m_plane).finish(space, m_input);
    }

    void take(int depth, const WireField &field) override
    {
        constexpr int errors = 2;
        // The profiler's messages are not shown, since they may name the host.
        if (depth == 0 && field.number == errors)
            m_input.warn(Tr::tr("the profiler reported an error, so events may be missing"));
        else if (depth == 1)
            m_plane->takeOfPlane(field);
        else if (depth == 2 && !m_plane->takeOfLine(field))
            m_input.reportLoss(Tr::tr("an event is damaged, and was skipped"));
    }

    Space space;

private:
    Input &m_input;
    std::optional<PlaneReader> m_plane;
};

} // namespace

Space readProtobuf(Input &input)
{
    SpaceReader reader(input);
    Protobuf::visitMessage(input, reader);
    return std::move(reader.space);
}

} // namespace Layerscope::XProf

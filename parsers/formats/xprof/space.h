#pragma once

#include "input.h"
#include "timespan.h"

#include <QHash>

#include <deque>

// A recording as both of XProf's files give it: a plane for the host and one for each device.
namespace Layerscope::XProf {

// The values of those statistics that are used, as text.
using Stats = QHash<QString, QString>;
const QByteArrayList &usedStats();

// What many events have in common.
struct Signature
{
    QString name;
    QString shortName; // Empty if it has none.
    Stats stats;
};

struct Event
{
    TimeSpan span;
    quint32 signature = 0;
    quint32 correlation = 0;
};

struct EventLine
{
    QString name;
    std::deque<Event> events; // By start, the longer first.
};

struct Plane
{
    QString name;
    Stats stats;
    std::vector<Signature> signatures;
    std::vector<EventLine> lines;
};

struct Instruction
{
    QString opcode;
    QString scope;
};

struct Space
{
    std::vector<Plane> planes;
    // Of the compiled programs, by the program's id and the instruction's name.
    QHash<std::pair<QString, QString>, Instruction> instructions;
};

Space readProtobuf(Input &input);
Space readJson(Input &input);

} // namespace Layerscope::XProf

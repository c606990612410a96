#include "picklereader.h"

#include "quantity.h"
#include "tr.h"

#include <QtEndian>

namespace Layerscope::Pickle {
namespace {

// Named as in Python's pickletools.
enum class Opcode : uchar {
    Mark = '(',
    EmptyTuple = ')',
    Stop = '.',
    BinFloat = 'G',
    BinInt = 'J',
    BinInt1 = 'K',
    BinInt2 = 'M',
    None = 'N',
    BinUnicode = 'X',
    EmptyList = ']',
    Append = 'a',
    Dict = 'd',
    Appends = 'e',
    BinGet = 'h',
    LongBinGet = 'j',
    List = 'l',
    BinPut = 'q',
    LongBinPut = 'r',
    SetItem = 's',
    Tuple = 't',
    SetItems = 'u',
    EmptyDict = '}',
    Proto = 0x80,
    Tuple1 = 0x85,
    Tuple2 = 0x86,
    Tuple3 = 0x87,
    NewTrue = 0x88,
    NewFalse = 0x89,
    Long1 = 0x8a,
    ShortBinUnicode = 0x8c,
    Memoize = 0x94,
    Frame = 0x95,
};

QString refusalOf(uchar opcode)
{
    static const QHash<uchar, const char *> names = {{'0', "POP"},
                                                     {'1', "POP_MARK"},
                                                     {'2', "DUP"},
                                                     {'B', "BINBYTES"},
                                                     {'C', "SHORT_BINBYTES"},
                                                     {'F', "FLOAT"},
                                                     {'I', "INT"},
                                                     {'L', "LONG"},
                                                     {'P', "PERSID"},
                                                     {'Q', "BINPERSID"},
                                                     {'R', "REDUCE"},
                                                     {'S', "STRING"},
                                                     {'T', "BINSTRING"},
                                                     {'U', "SHORT_BINSTRING"},
                                                     {'V', "UNICODE"},
                                                     {'b', "BUILD"},
                                                     {'c', "GLOBAL"},
                                                     {'g', "GET"},
                                                     {'i', "INST"},
                                                     {'o', "OBJ"},
                                                     {'p', "PUT"},
                                                     {0x81, "NEWOBJ"},
                                                     {0x82, "EXT1"},
                                                     {0x83, "EXT2"},
                                                     {0x84, "EXT4"},
                                                     {0x8b, "LONG4"},
                                                     {0x8d, "BINUNICODE8"},
                                                     {0x8e, "BINBYTES8"},
                                                     {0x8f, "EMPTY_SET"},
                                                     {0x90, "ADDITEMS"},
                                                     {0x91, "FROZENSET"},
                                                     {0x92, "NEWOBJ_EX"},
                                                     {0x93, "STACK_GLOBAL"},
                                                     {0x96, "BYTEARRAY8"},
                                                     {0x97, "NEXT_BUFFER"},
                                                     {0x98, "READONLY_BUFFER"}};
    if (!names.contains(opcode))
        return Tr::tr("the pickle is damaged: 0x%1 is not an opcode")
            .arg(opcode, 2, 16, QChar(u'0'));
    return Tr::tr("the pickle uses the opcode %1, which is refused; a snapshot holds only numbers, "
                  "text, lists and dictionaries")
        .arg(names[opcode]);
}

class Machine
{
public:
    Machine(Input &input, Data &data)
        : m_input(input)
        , m_data(data)
    {}

    // Throws ParseError, without a place.
    void run()
    {
        while (step(Opcode(number<uchar>()))) {}
        if (m_stack.size() != 1 || !m_marks.empty())
            failAsDamaged();
        if (m_next < m_end || m_input.appendChunk(m_buffer))
            m_input.reportLoss(Tr::tr("more data follows the pickle, and was skipped"),
                               {.offset = offset()});
    }

    // Puts what has been read into the containers that it was meant for.
    void closeOpenContainers()
    {
        if (m_stack.size() > floor())
            m_data.markCutOff(m_stack.back());
        while (!m_marks.empty()) {
            const size_t first = m_marks.back();
            m_marks.pop_back();
            if (first > floor())
                closeContainer(first);
            m_stack.resize(first);
        }
        if (!m_stack.empty())
            closeContainer(1);
    }

    Value root() const { return m_stack.empty() ? Value() : m_stack.front(); }
    qint64 offset() const { return m_bytesBuffered - (m_end - m_next); }

private:
    static constexpr size_t deepest = 100;

    [[noreturn]] static void failAsDamaged()
    {
        throw ParseError(Tr::tr("the pickle is damaged: an opcode does not fit those before it"));
    }

    // False at the end.
    bool step(Opcode opcode)
    {
        using enum Opcode;
        switch (opcode) {
        case BinGet: recall(number<uchar>()); break;
        case LongBinGet: recall(number<quint32>()); break;
        case Memoize: m_memo.append(top(1).front()); break;
        case BinPut: remember(number<uchar>()); break;
        case LongBinPut: remember(number<quint32>()); break;
        case Mark:
            mark();
            recallThoseAhead();
            break;
        case None: m_stack.emplace_back(); break;
        case NewFalse: pushNumber(0); break;
        case NewTrue: pushNumber(1); break;
        case BinInt1: pushNumber(number<uchar>()); break;
        case BinInt2: pushNumber(number<quint16>()); break;
        case BinInt: pushNumber(number<qint32>()); break;
        case Long1: pushLong(bytes(number<uchar>())); break;
        case BinFloat:
            bytes(8);
            m_stack.emplace_back();
            break;
        case ShortBinUnicode: m_stack.push_back(m_data.addString(bytes(number<uchar>()))); break;
        case BinUnicode: m_stack.push_back(m_data.addString(bytes(number<quint32>()))); break;
        case EmptyTuple:
        case EmptyList: m_stack.push_back(m_data.addList()); break;
        case EmptyDict: m_stack.push_back(m_data.addDictionary()); break;
        case Tuple1:
        case Tuple2:
        case Tuple3: gather(m_data.addList(), 1 + uchar(opcode) - uchar(Tuple1)); break;
        case Tuple:
        case List: gather(m_data.addList(), popMark()); break;
        case Dict: gather(m_data.addDictionary(), popMark()); break;
        case Append: addToContainer(1, &Data::isList); break;
        case Appends: addToContainer(popMark(), &Data::isList); break;
        case SetItem: addToContainer(2, &Data::isDictionary); break;
        case SetItems: addToContainer(popMark(), &Data::isDictionary); break;
        case Proto: bytes(1); break;
        case Frame: bytes(8); break;
        case Stop: return false;
        default: --m_next; throw ParseError(refusalOf(uchar(opcode)));
        }
        return true;
    }

    // Valid until the next call.
    std::string_view bytes(qsizetype size)
    {
        if (m_end - m_next < size) [[unlikely]]
            refill(size);
        return {std::exchange(m_next, m_next + size), size_t(size)};
    }

    void refill(qsizetype size)
    {
        m_input.checkRecordSize(size, {});
        m_buffer = QByteArray(m_next, m_end - m_next);
        m_bytesBuffered -= m_buffer.size();
        while (m_buffer.size() < size && m_input.appendChunk(m_buffer)) {}
        m_bytesBuffered += m_buffer.size();
        m_next = m_buffer.constData();
        m_end = m_next + m_buffer.size();
        if (m_buffer.size() < size)
            throw ParseError(Tr::tr("the pickle is cut off"));
    }

    template<typename Number>
    Number number()
    {
        return qFromLittleEndian<Number>(bytes(sizeof(Number)).data());
    }

    void pushNumber(qint64 value) { m_stack.push_back(m_data.addNumber(value)); }

    // An address in the upper half of memory takes a ninth byte, for its sign.
    void pushLong(std::string_view digits)
    {
        if (digits.size() > 9 || (digits.size() == 9 && digits.back() != 0)) {
            m_stack.emplace_back();
            return;
        }
        std::array<char, 8> word{};
        word.fill(!digits.empty() && uchar(digits.back()) >= 0x80 ? '\xff' : '\0');
        digits.copy(word.data(), word.size());
        pushNumber(qFromLittleEndian<qint64>(word.data()));
    }

    void recall(qsizetype position)
    {
        if (position >= m_memo.size())
            failAsDamaged();
        m_stack.push_back(m_memo.at(position));
    }

    // Nine opcodes in ten are references to frames, which follow a mark in long rows.
    void recallThoseAhead()
    {
        const std::span memo(m_memo.constData(), m_memo.size());
        const char *next = m_next;
        for (const char *last = m_end - std::min<qsizetype>(m_end - next, 5); next < last;) {
            const bool isShort = Opcode(*next) == Opcode::BinGet;
            const quint32 position = qFromLittleEndian<quint32>(next + 1) & (isShort ? 0xFF : ~0U);
            if ((!isShort && Opcode(*next) != Opcode::LongBinGet) || position >= memo.size())
                break;
            m_stack.push_back(memo[position]);
            next += isShort ? 2 : 5;
        }
        m_next = next;
    }

    // Writers count up, and a larger step would let five bytes ask for gigabytes.
    void remember(qsizetype position)
    {
        if (position > m_memo.size() + 1)
            failAsDamaged();
        m_memo.resize(std::max(m_memo.size(), position + 1));
        m_memo[position] = top(1).front();
    }

    void mark()
    {
        if (m_marks.size() == deepest)
            throw ParseError(Tr::tr("the pickle is nested over %1 deep, which is the limit")
                                 .arg(formatCount(deepest)));
        m_marks.push_back(m_stack.size());
    }

    // Returns how many values lie above it.
    size_t popMark()
    {
        if (m_marks.empty())
            failAsDamaged();
        const size_t count = m_stack.size() - m_marks.back();
        m_marks.pop_back();
        return count;
    }

    size_t floor() const { return m_marks.empty() ? 0 : m_marks.back(); }

    std::span<const Value> top(size_t count) const
    {
        if (m_stack.size() - floor() < count)
            failAsDamaged();
        return std::span(m_stack).last(count);
    }

    void moveInto(Value container, size_t count)
    {
        if (m_data.isList(container))
            m_data.append(container, top(count));
        else if (count % 2 == 0)
            m_data.setItems(container, top(count));
        else
            failAsDamaged();
        m_stack.resize(m_stack.size() - count);
    }

    void gather(Value container, size_t count)
    {
        moveInto(container, count);
        m_stack.push_back(container);
    }

    void addToContainer(size_t count, bool (Data::*fits)(Value) const)
    {
        const Value container = top(count + 1).front();
        if (!(m_data.*fits)(container))
            failAsDamaged();
        moveInto(container, count);
    }

    // It lies before `first` on the stack, and its items from there on.
    void closeContainer(size_t first)
    {
        const Value container = m_stack[first - 1];
        const std::span<const Value> items = std::span(m_stack).subspan(first);
        m_data.markCutOff(container);
        if (m_data.isList(container))
            m_data.append(container, items);
        if (!m_data.isDictionary(container))
            return;
        size_t end = 0;
        while (end + 1 < items.size() && items[end].kind() == Value::String && end < 2 * deepest)
            end += 2;
        // The only item of a list has no mark before it.
        if (end > 0 && end < items.size() && m_data.isList(items[end - 1])
            && items[end].kind() == Value::Container)
            m_data.append(items[end - 1], items.subspan(end, 1));
        m_data.setItems(container, items.first(end));
    }

    Input &m_input;
    Data &m_data;
    QByteArray m_buffer;
    const char *m_next = nullptr;
    const char *m_end = nullptr;
    qint64 m_bytesBuffered = 0; // Since the start of the file.
    std::vector<Value> m_stack;
    std::vector<size_t> m_marks;
    QList<Value> m_memo;
};

} // namespace

bool isPickle(QByteArrayView head)
{
    return head.size() >= 2 && Opcode(head[0]) == Opcode::Proto && head[1] >= 2 && head[1] <= 5;
}

Contents read(Input &input)
{
    Contents contents;
    Machine machine(input, contents.data);
    try {
        machine.run();
    } catch (const ParseError &error) {
        contents.fault = ParseError(error.cause, {.offset = machine.offset()});
        machine.closeOpenContainers();
    }
    contents.root = machine.root();
    contents.bytes = machine.offset();
    return contents;
}

} // namespace Layerscope::Pickle

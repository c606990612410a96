#include "jsonrepair.h"

#include "quantity.h"
#include "text.h"
#include "tr.h"

#include <algorithm>
#include <cctype>
#include <cmath>

namespace Layerscope {
namespace {

constexpr int deepestNesting = 1000; // simdjson stops at 1024.

class Repairer
{
public:
    explicit Repairer(QByteArrayView text)
        : m_text(text)
    {}

    RepairedJson run()
    {
        const bool isWhole = value(0, 0);
        return {m_out, m_at, isWhole, m_isTooDeep, m_hasDamagedNumber};
    }

private:
    char at(qsizetype position) const { return position < m_text.size() ? m_text[position] : '\0'; }

    qsizetype skipSpace(qsizetype position) const
    {
        while (std::isspace(uchar(at(position))) != 0)
            ++position;
        return position;
    }

    char peek()
    {
        m_at = skipSpace(m_at);
        return at(m_at);
    }

    // `follower` is what ends this kind of string: ':' for a key, or the container's closer.
    bool value(char follower, int depth)
    {
        const char first = peek();
        if (first == '{' || first == '[') {
            m_isTooDeep = depth >= deepestNesting;
            return !m_isTooDeep && container(first == '{' ? '}' : ']', depth + 1);
        }
        return first == '"' ? string(follower) : bareWord();
    }

    bool container(char closer, int depth)
    {
        m_out += m_text[m_at++];
        const qsizetype start = m_out.size();
        bool isIntact = true;
        while (isIntact) {
            while (peek() == ',')
                ++m_at;
            if (peek() == closer) {
                ++m_at;
                break;
            }
            const qsizetype beforeMember = m_out.size();
            if (beforeMember > start)
                m_out += ',';
            const bool hasKey = closer == ']' || key();
            const qsizetype beforeValue = m_out.size();
            isIntact = hasKey && value(closer, depth);
            // A broken container has closed itself and is kept. A broken scalar wrote nothing.
            if (m_out.size() == beforeValue)
                m_out.truncate(beforeMember);
            isIntact = isIntact && (peek() == ',' || peek() == closer);
        }
        if (!isIntact && closer == '}') {
            m_out += m_out.size() > start ? ",\"" : "\"";
            m_out += QByteArrayView(cutOffKey);
            m_out += "\":true";
        }
        m_out += closer;
        return isIntact;
    }

    bool key()
    {
        if (peek() != '"' || !string(':') || peek() != ':')
            return false;
        m_out += m_text[m_at++];
        return true;
    }

    // A quote ends its string only if what follows it can follow a string.
    bool endsString(qsizetype quote, char follower) const
    {
        qsizetype next = skipSpace(quote + 1);
        if (follower == ':' || next == m_text.size() || at(next) == follower)
            return true;
        if (at(next) != ',')
            return false;
        next = skipSpace(next + 1);
        if (follower != '}' || next == m_text.size() || at(next) == '}')
            return true;
        if (at(next) != '"')
            return false;
        const qsizetype keyEnd = m_text.indexOf('"', next + 1);
        return keyEnd < 0 || skipSpace(keyEnd + 1) == m_text.size()
               || at(skipSpace(keyEnd + 1)) == ':';
    }

    bool isEscape(qsizetype backslash) const
    {
        const char kind = at(backslash + 1);
        if (kind != 'u')
            return QByteArrayView("\"\\/bfnrt").contains(kind);
        return std::ranges::all_of(std::array{2, 3, 4, 5}, [&](int digit) {
            return std::isxdigit(uchar(at(backslash + digit))) != 0;
        });
    }

    bool string(char follower)
    {
        // One impossible escape shows that the writer escapes nothing, as in a Windows path.
        bool hasEscapes = true;
        qsizetype end = m_at + 1;
        for (; end < m_text.size() && (at(end) != '"' || !endsString(end, follower)); ++end) {
            if (at(end) == '\\' && isEscape(end))
                ++end;
            else if (at(end) == '\\')
                hasEscapes = false;
        }
        if (end >= m_text.size()) {
            m_at = m_text.size();
            return false;
        }
        writeString(decodeText(m_text.sliced(m_at + 1, end - m_at - 1)).toUtf8(), hasEscapes);
        m_at = end + 1;
        return true;
    }

    void writeString(const QByteArray &content, bool hasEscapes)
    {
        m_out += '"';
        for (qsizetype i = 0; i < content.size(); ++i) {
            const char c = content[i];
            if (c == '\\' && hasEscapes && i + 1 < content.size())
                m_out.append(c).append(content[++i]);
            else if (c == '\\' || c == '"')
                m_out.append('\\').append(c);
            else if (uchar(c) < ' ')
                m_out += "\\u00" + QByteArray(1, c).toHex();
            else
                m_out += c;
        }
        m_out += '"';
    }

    bool bareWord()
    {
        const qsizetype start = m_at;
        while (std::isalnum(uchar(at(m_at))) != 0 || QByteArrayView("+-./()#").contains(at(m_at)))
            ++m_at;
        // A word that reaches the end of the text may have lost digits.
        if (m_at == start || m_at == m_text.size())
            return false;
        const QByteArray word = m_text.sliced(start, m_at - start).toByteArray();
        bool isNumber = false;
        const bool isFinite = std::isfinite(word.toDouble(&isNumber)) && isNumber;
        // Addresses, and Windows's "1.#INF", also start with a digit.
        if (!isNumber && std::isdigit(uchar(word.front())) != 0 && !word.startsWith("0x")
            && !word.contains('#'))
            m_hasDamagedNumber = true;
        if (isFinite && !word.contains('.') && word.size() > 18 && word.toLongLong() == 0)
            m_out += QByteArray::number(word.toDouble(), 'e', 16); // Too large for an integer.
        else
            m_out += isFinite || word == "true" || word == "false" ? word : "null";
        return true;
    }

    QByteArrayView m_text;
    qsizetype m_at = 0;
    QByteArray m_out;
    bool m_isTooDeep = false;
    bool m_hasDamagedNumber = false;
};

} // namespace

QString nestingLimitCause()
{
    return Tr::tr("JSON that is nested over %1 deep, which is the limit, was skipped")
        .arg(formatCount(deepestNesting));
}

RepairedJson repairJson(QByteArrayView text)
{
    return Repairer(text).run();
}

} // namespace Layerscope

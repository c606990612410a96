#include "nvtxranges.h"

#include "text.h"

#include <unordered_map>

namespace Layerscope::Nsys {

NvtxRanges readRanges(Database &database)
{
    enum { End = 1, Type, Thread, Domain, Text, TextId };
    enum { PushPop = 59, StartEnd = 60, NamesDomain = 75 };
    using DomainId = std::pair<qint64, qint64>;
    NvtxRanges ranges;
    QHash<DomainId, QString> domains;
    std::unordered_map<std::string, quint32> numbers; // By text and domain.
    std::vector<std::pair<QString, DomainId>> texts;
    std::string key;
    QByteArray storedText;
    const auto take = [&](const Row &row) {
        const qint64 type = row[Type];
        // One that was still open when the recording stopped has no end.
        const bool isRange = (type == PushPop || type == StartEnd) && row.integer(End);
        if (!isRange && type != NamesDomain)
            return;
        const QByteArrayView text = row.integer(TextId)
                                        ? storedText = database.stringOf(row[TextId]).toUtf8()
                                        : row.text(Text);
        const DomainId domain(row[Thread] >> idFieldBits, row[Domain]);
        if (type == NamesDomain) {
            domains[domain] = decodeText(text);
        } else if (const auto span = database.spanOf(row)) {
            const quint32 sequence = stripCallNumbers(text, key);
            key.append(reinterpret_cast<const char *>(&domain), sizeof domain);
            const auto [name, isNew] = numbers.try_emplace(key, quint32(texts.size()));
            if (isNew)
                texts.emplace_back(decodeText(QByteArrayView(key).chopped(sizeof domain)), domain);
            ranges.byThread[row[Thread]].push_back({*span, name->second, sequence});
        }
    };
    database.forEachRow("NVTX_EVENTS",
                        {"start", "end", "eventType", "globalTid", "domainId", "text", "textId"},
                        take);
    for (const auto &[text, domain] : texts)
        ranges.names.emplace_back(text, domains.value(domain));
    return ranges;
}

} // namespace Layerscope::Nsys

#include "reportreader.h"
#include "text.h"

namespace Layerscope::NsysStats {
namespace {

// Quicker than decoding the line.
bool mayBeHeader(QByteArrayView line)
{
    return std::ranges::any_of(std::array{"otal", "OTAL", "uration", "URATION"},
                               [=](const char *part) { return line.contains(part); });
}

} // namespace

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override
    {
        return {"nsys-stats", tr("Report of nsys stats, as CSV or console text")};
    }

    Match probe(QByteArrayView head) const override
    {
        LineSplitter lines(head);
        bool hasOtherReports = false;
        while (const auto line = lines.next()) {
            const auto table = mayBeHeader(line->bytes)
                                   ? ReportTable::withHeader(plainText(line->bytes))
                                   : std::nullopt;
            if (table && table->report() != Report::Other && table->report() != Report::Unusable)
                return Match::Certain;
            hasOtherReports = hasOtherReports || (table && table->report() == Report::Unusable);
        }
        // The reports on the GPU may come after many others.
        return hasOtherReports ? Match::Likely : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        ReportReader reader(context, builder);
        std::optional<ReportTable> table;
        // Rows wait until one of them shows the locale's decimal mark.
        constexpr size_t mostWaiting = 1000;
        std::vector<TableRow> waiting;
        const auto flush = [&] {
            for (const TableRow &row : std::exchange(waiting, {}))
                reader.addRow(*table, row);
        };
        QString title;
        LineReader lines(context.input());
        while (const auto line = lines.next()) {
            const QString text = plainText(line->bytes);
            if (auto next = mayBeHeader(line->bytes) ? ReportTable::withHeader(text, title)
                                                     : std::nullopt) {
                flush();
                table = std::move(next);
                reader.beginTable(table->report());
            } else if (table && table->endsAt(text)) {
                flush();
                table.reset();
            } else if (table && table->takeRule(text)) {
                continue;
            } else if (const QStringList cells = table ? table->cellsOf(text) : QStringList();
                       !cells.isEmpty()) {
                waiting.push_back({cells, line->place, excerpt(line->bytes)});
                if (table->learnDecimalMark(cells) || waiting.size() == mostWaiting)
                    flush();
            } else if (text.contains(u"Statistics")) {
                title = text;
            }
        }
        flush();
        reader.finish();
        if (builder.runCount() == 0)
            throw ParseError(tr("none of its reports has the GPU’s own times; run “nsys stats "
                                "--report cuda_gpu_kern_sum”, or open the SQLite export"));
    }
};

} // namespace Layerscope::NsysStats

#include "nsysstatsparser.moc"

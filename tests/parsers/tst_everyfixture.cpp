// What must hold for every file in tests/fixtures/FORMAT/.

#include "layers/layermodel.h"
#include "packing.h"
#include "survival.h"
#include "tablewriter.h"
#include "testing.h"

#include <QDir>
#include <QJsonDocument>
#include <QRandomGenerator>
#include <QStringEncoder>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// The figures that a copy of a file must give too.
QString essenceOf(const ProfilePtr &profile)
{
    if (profile->runs.empty())
        return problemsOf(profile);
    LayerModel model(listLayers(runsOf({profile})));
    QList<int> columns;
    for (const char *key :
         {"name",    "type",     "module",         "time_s",  "spread_s", "calls",     "parameters",
          "flops",   "workload", "workload_batch", "dtype",   "phase",    "role",      "kind",
          "model",   "device",   "batch",          "pass",    "clock",    "precision", "runtime",
          "variant", "inferred", "stated_time_s",  "complete"})
        columns += model.columnOf(key);
    return QString::fromUtf8(toCsv(model, columns));
}

// The times of all layers and trials.
QSet<QString> figuresIn(const QByteArray &bytes)
{
    QSet<QString> figures;
    const ProfilePtr profile = load("data", {.content = bytes}).profile;
    for (const Run &run : profile->runs) {
        for (const Layer &layer : run.layers) {
            for (const Trial &trial : layer.trials)
                figures += QString::number(trial.timeS);
            if (layer.trials.isEmpty() && layer.timeS)
                figures += QString::number(*layer.timeS);
        }
    }
    return figures;
}

bool passesForComplete(const QByteArray &bytes)
{
    return load("data", {.content = bytes}).outcome == Outcome::Complete;
}

bool isText(const QByteArray &bytes)
{
    return bytes.isValidUtf8()
           && std::ranges::none_of(bytes, [](char c) { return c >= 0 && c < '\t'; });
}

QByteArray encoded(const QByteArray &utf8, QStringConverter::Encoding encoding)
{
    return QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(QString::fromUtf8(utf8));
}

// Rewrites each line, given its number.
QByteArray eachLine(const QByteArray &text,
                    const std::function<QByteArray(QByteArray number, QByteArray line)> &change)
{
    QByteArray changed;
    int number = 0;
    for (const QByteArray &line : text.chopped(text.endsWith('\n') ? 1 : 0).split('\n'))
        changed += change(QByteArray::number(++number), line) + '\n';
    return changed;
}

QByteArray indentedWith(const QByteArray &text, const QByteArray &space)
{
    return eachLine(text, [&](const QByteArray &, const QByteArray &line) -> QByteArray {
        const auto depth =
            std::ranges::find_if(line, [](char c) { return c != ' '; }) - line.begin();
        return space.repeated(depth) + line.sliced(depth);
    });
}

// Indented anew and with sorted keys, if it is JSON or has lines of JSON.
QByteArray asFromJq(const QByteArray &text)
{
    const auto rewritten = [](const QByteArray &json) {
        const QJsonDocument document = QJsonDocument::fromJson(json);
        return document.isNull() ? json : document.toJson().trimmed();
    };
    if (!QJsonDocument::fromJson(text).isNull())
        return rewritten(text);
    return eachLine(text,
                    [&](const QByteArray &, const QByteArray &line) { return rewritten(line); });
}

QMap<QString, QByteArray> copiesOf(const QByteArray &bytes)
{
    const QByteArray latin1 = QString::fromUtf8(bytes).toLatin1();
    const auto withMargin = [&](const QByteArray &before, int width, const QByteArray &after) {
        return eachLine(bytes, [&](const QByteArray &number, const QByteArray &line) {
            return before + (width > 0 ? number.rightJustified(width) : "") + after + line;
        });
    };
    return {
        {"UTF-8 mark", encoded(bytes, QStringConverter::Utf8)},
        {"UTF-16 LE", encoded(bytes, QStringConverter::Utf16LE)},
        {"UTF-16 BE", encoded(bytes, QStringConverter::Utf16BE)},
        {"UTF-16 unmarked", encoded(bytes, QStringConverter::Utf16LE).sliced(2)},
        {"Windows-1252", "Caf\xe9 \x93timings\x94\n"
                             + (QString::fromLatin1(latin1).toUtf8() == bytes ? latin1 : bytes)},
        {"CRLF", QByteArray(bytes).replace("\n", "\r\n")},
        {"CR", QByteArray(bytes).replace('\n', '\r')},
        {"no last line end", bytes.trimmed()},
        {"fence", "Here is my profile:\n\n```\n" + bytes + "\n```\nThanks!\n"},
        {"log lines", "$ ./run.sh\n[12:00:01] [I] starting\n" + bytes + "\n[12:00:09] [I] done\n"},
        {"colours",
         eachLine(bytes, [](const QByteArray &,
                            const QByteArray &line) { return "\x1b[1;32m" + line + "\x1b[0m"; })},
        {"cat -n", withMargin("", 6, "\t")},
        {"grep -n", withMargin("\x1b[32m", 1, "\x1b[m\x1b[K:")},
        {"editor's numbers", "Look at this, please:\n```\n" + withMargin("", 3, " | ") + "```\n"},
        {"numbers between lines", withMargin("", 1, "\n")},
        {"CI time stamps", withMargin("2026-01-02T03:04:05.6789012Z ", 0, "")},
        {"quoted in a mail", withMargin("> ", 0, "")},
        {"tabs for indents", indentedWith(bytes, "\t")},
        {"no-break indents", indentedWith(bytes, "\xc2\xa0")},
        {"spaces for tabs", QByteArray(bytes).replace('\t', "    ")},
        {"jq", asFromJq(bytes)},
    };
}

} // namespace

class TestEveryFixture : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("format");
        QTest::addColumn<QByteArray>("bytes");
        for (const ParserPlugin *parser : ParserRegistry::installed().parsers()) {
            const QString format = parser->format().id;
            const QFileInfoList files = QDir(fixturePath(format)).entryInfoList(QDir::Files);
            QVERIFY2(!files.isEmpty(), qPrintable("no fixture for " + format));
            for (const QFileInfo &file : files)
                QTest::newRow(qPrintable(format + '/' + file.fileName()))
                    << format << readFile(file.filePath());
        }
    }

    void isRecognisedByContent()
    {
        QFETCH_GLOBAL(QString, format);
        QFETCH_GLOBAL(QByteArray, bytes);
        const LoadResult result = load(writeScratch("папка 1/我的 file.xlsx", bytes));
        QCOMPARE(result.profile->format, format);
        QVERIFY2(result.outcome == Outcome::Complete, qPrintable(problemsOf(result.profile)));
    }

    void marksLeadToTheHighestRating()
    {
        QFETCH_GLOBAL(QByteArray, bytes);
        const ParserRegistry &registry = ParserRegistry::installed();
        for (const QByteArray &copy : copiesOf(bytes).values() + QList{bytes}) {
            const auto rating = [&](const ParserPlugin *parser) { return parser->probe(copy); };
            const ParserPlugin *best = std::ranges::max(registry.parsers(), {}, rating);
            QCOMPARE(registry.recognize(copy), rating(best) == Match::No ? nullptr : best);
        }
    }

    void chunkSizeDoesNotMatter()
    {
        QFETCH_GLOBAL(QByteArray, bytes);
        const QString expected = essenceOf(loadText(bytes).profile);
        for (const qsizetype size : {1, 7, 300})
            QCOMPARE(essenceOf(loadText(bytes, {.chunkBytes = size}).profile), expected);
    }

    void savedAndPastedCopiesAgree()
    {
        QFETCH_GLOBAL(QByteArray, bytes);
        if (!isText(bytes))
            QSKIP("a binary file");
        const QString expected = essenceOf(loadText(bytes).profile);
        const QMap<QString, QByteArray> copies = copiesOf(bytes);
        for (const auto &[name, copy] : copies.asKeyValueRange()) {
            const ProfilePtr profile = loadText(copy, {.chunkBytes = 33}).profile;
            QVERIFY2(essenceOf(profile) == expected, qPrintable(name + ": " + problemsOf(profile)));
        }
    }

    void compressedCopiesAgree()
    {
        QFETCH_GLOBAL(QByteArray, bytes);
        if (bytes.startsWith("\x1f\x8b"))
            QSKIP("already compressed");
        const QString expected = essenceOf(loadText(bytes).profile);
        const qsizetype half = bytes.size() / 2;
        for (const auto &pack : {std::function<QByteArray(QByteArray)>(gzipped), {zstdPacked}}) {
            const QByteArray twoParts = pack(bytes.first(half)) + pack(bytes.sliced(half));
            QCOMPARE(essenceOf(loadText(twoParts, {.chunkBytes = 100}).profile), expected);
            QVERIFY(loadText(twoParts.chopped(1)).outcome != Outcome::Complete);
        }
    }

    void csvReadsBackTheSame()
    {
        QFETCH_GLOBAL(QByteArray, bytes);
        const ProfilePtr original = loadText(bytes).profile;
        LayerModel model(listLayers(runsOf({original})));
        const ProfilePtr copy = loadText(toCsv(model, allColumns(model))).profile;
        QCOMPARE(problemsOf(copy), "");
        QCOMPARE(essenceOf(copy).split(u'\n'), essenceOf(original).split(u'\n'));
    }

    void cutAnywhereIsSurvived()
    {
        QFETCH_GLOBAL(QByteArray, bytes);
        for (qsizetype size = 0; size < bytes.size(); size += 1 + bytes.size() / 150) {
            const QString fault = faultOfReading(bytes.first(size), {});
            QVERIFY2(fault.isEmpty(), qPrintable(QString("cut at %1: %2").arg(size).arg(fault)));
        }
    }

    // A cut between two lines can leave no sign, and is then a shorter recording. But no figure may
    // come from half a line.
    void cutThatPassesForCompleteHasTheRightFigures()
    {
        QFETCH_GLOBAL(QString, format);
        QFETCH_GLOBAL(QByteArray, bytes);
        const bool isOneDocument = QJsonDocument::fromJson(bytes).isObject();
        // Many sheets lack the last line end, so a cut in the last cell looks like a shorter
        // number.
        const bool isForeignSheet = format == u"csv" && !bytes.contains(",complete\n");
        for (qsizetype size = 0; size < bytes.size(); size += 1 + bytes.size() / 150) {
            const QByteArray cut = bytes.first(size);
            if (!passesForComplete(cut))
                continue;
            const qsizetype lineEnd = (bytes + '\n').indexOf('\n', size);
            const QByteArray lost = bytes.sliced(size, lineEnd - size);
            if (isForeignSheet && std::ranges::all_of(lost, [](char c) {
                    return c == '.' || std::isdigit(uchar(c));
                }))
                continue;

            QSet<QString> right = figuresIn(bytes);
            if (isOneDocument)
                QCOMPARE(essenceOf(load("data", {.content = cut}).profile),
                         essenceOf(load("data", {.content = bytes}).profile));
            else if (isText(bytes))
                right += figuresIn(cut.first(cut.lastIndexOf('\n') + 1))
                         + figuresIn(bytes.left(lineEnd + 1));
            QVERIFY2(right.contains(figuresIn(cut)), qPrintable(QString("cut at %1").arg(size)));
        }
    }

    // A digit that became another cannot be noticed. One that became no digit must not pass for
    // one.
    void damagedNumberIsNeverBelieved()
    {
        QFETCH_GLOBAL(QByteArray, bytes);
        if (!isText(bytes))
            QSKIP("a binary file");
        const QSet<QString> right = figuresIn(bytes);
        QList<qsizetype> digits;
        bool isQuoted = false;
        for (qsizetype at = 1; at < bytes.size(); ++at) {
            isQuoted = isQuoted != (bytes.at(at) == '"' && bytes.at(at - 1) != '\\');
            if (!isQuoted && std::isdigit(uchar(bytes.at(at))))
                digits += at;
        }
        for (qsizetype index = 0; index < digits.size(); index += 1 + digits.size() / 150) {
            // A word that starts with a letter may be a writer's way to say "none".
            const bool isInside = std::isdigit(uchar(bytes.at(digits[index] - 1))) != 0;
            const QByteArray damaged =
                QByteArray(bytes).replace(digits[index], 1, isInside && index % 2 == 0 ? "z" : "?");
            QVERIFY2(!passesForComplete(damaged) || right.contains(figuresIn(damaged)),
                     damaged.mid(digits[index] - 30, 60));
        }
    }

    void changedBytesAreSurvived()
    {
        QFETCH_GLOBAL(QString, format);
        QFETCH_GLOBAL(QByteArray, bytes);
        QRandomGenerator random(7);
        for (int round = 0; round < 40; ++round) {
            QByteArray changed = bytes;
            const qsizetype at = random.bounded(bytes.size());
            changed[at] = round % 2 == 0 ? char(random.bounded(256)) : "-e9\"["[random.bounded(5)];
            const QString fault = faultOfReading(changed, format);
            QVERIFY2(fault.isEmpty(), qPrintable(QString("changed at %1: %2").arg(at).arg(fault)));
        }
    }
};

QTEST_GUILESS_MAIN(TestEveryFixture)
#include "tst_everyfixture.moc"

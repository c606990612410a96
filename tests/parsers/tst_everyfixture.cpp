// What must hold for every file in tests/fixtures/FORMAT/.

#include "layermodel.h"
#include "tablewriter.h"
#include "testing.h"

#include <QDir>
#include <QStringEncoder>

#include <isa-l/igzip_lib.h>
#include <zstd.h>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// The figures that a copy of a file must give too.
QString essenceOf(const ProfilePtr &profile)
{
    if (profile->runs.empty())
        return problemsOf(profile);
    LayerModel model;
    model.setQuery({runsOf({profile})});
    QList<int> columns;
    for (const char *key :
         {"name",    "type",     "module",         "time_s",  "spread_s", "calls",     "parameters",
          "flops",   "workload", "workload_batch", "dtype",   "phase",    "role",      "kind",
          "model",   "device",   "batch",          "pass",    "clock",    "precision", "runtime",
          "variant", "inferred", "stated_time_s",  "complete"})
        columns += model.columnOf(key);
    return QString::fromUtf8(toCsv(model, columns));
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

QByteArray gzipped(QByteArray bytes)
{
    QByteArray packed(2 * bytes.size() + 1024, 0);
    isal_zstream stream{};
    isal_deflate_stateless_init(&stream);
    stream.gzip_flag = IGZIP_GZIP;
    stream.next_in = reinterpret_cast<uint8_t *>(bytes.data());
    stream.avail_in = bytes.size();
    stream.next_out = reinterpret_cast<uint8_t *>(packed.data());
    stream.avail_out = packed.size();
    isal_deflate_stateless(&stream);
    return packed.first(stream.total_out);
}

QByteArray zstdPacked(const QByteArray &bytes)
{
    QByteArray packed(ZSTD_compressBound(bytes.size()), 0);
    return packed.first(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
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
        const LoadResult result = loadText(bytes);
        QCOMPARE(result.profile->format, format);
        QVERIFY2(result.outcome == Outcome::Complete, qPrintable(problemsOf(result.profile)));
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
        const QMap<QString, QByteArray> copies = {
            {"UTF-8 mark", encoded(bytes, QStringConverter::Utf8)},
            {"UTF-16 LE", encoded(bytes, QStringConverter::Utf16LE)},
            {"UTF-16 BE", encoded(bytes, QStringConverter::Utf16BE)},
            {"UTF-16 unmarked", encoded(bytes, QStringConverter::Utf16LE).sliced(2)},
            {"CRLF", QByteArray(bytes).replace("\n", "\r\n")},
            {"CR", QByteArray(bytes).replace('\n', '\r')},
            {"no last line end", bytes.trimmed()},
            {"fence", "Here is my profile:\n\n```\n" + bytes + "\n```\nThanks!\n"},
        };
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
        LayerModel model;
        model.setQuery({runsOf({original})});
        const ProfilePtr copy = loadText(toCsv(model, allColumns(model))).profile;
        QCOMPARE(problemsOf(copy), "");
        QCOMPARE(essenceOf(copy).split(u'\n'), essenceOf(original).split(u'\n'));
    }

    void cutAnywhereIsExplained()
    {
        QFETCH_GLOBAL(QByteArray, bytes);
        for (qsizetype size = 0; size < bytes.size(); size += 1 + bytes.size() / 150) {
            const LoadResult result = loadText(bytes.first(size));
            const QString problems = problemsOf(result.profile);
            QVERIFY2(result.outcome == Outcome::Complete || !problems.isEmpty(),
                     QByteArray::number(size));
            QVERIFY2(!problems.contains("parser failed"), qPrintable(problems));
            for (const Run &run : result.profile->runs) {
                for (const Layer &layer : run.layers)
                    QVERIFY(isPlausibleTime(layer.timeS.value_or(0)));
            }
        }
    }
};

QTEST_GUILESS_MAIN(TestEveryFixture)
#include "tst_everyfixture.moc"

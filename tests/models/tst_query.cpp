#include "query/queryview.h"
#include "rundatabase.h"
#include "testing.h"

#include <QDir>
#include <QJsonArray>

#include <sqlite3.h>

#include <thread>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

const QString trace = "pytorch/input-bound.json";

// Cells with "|" between them, and rows with "; ". Or else the error.
QString resultOf(const RunViews &runs, const QString &sql)
{
    const Sql::QueryResult result = Sql::RunDatabase(runs).query(sql);
    QString text = result.error;
    for (qsizetype index = 0; index < std::ssize(result.cells); ++index) {
        const QVariant &cell = result.cells[index];
        text += index == 0 ? "" : index % result.columns.size() == 0 ? "; " : "|";
        text +=
            cell.typeId() == QMetaType::Double ? QString::number(cell.toDouble()) : cell.toString();
    }
    return text;
}

} // namespace

class TestQuery : public QObject
{
    Q_OBJECT

private slots:
    // Each of the fixture's four steps of 1 ms has a product of 300 µs and an all-reduce of 200.
    void answers_data()
    {
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("expected");
        QTest::newRow("kernels") << "select count(*), sum(time_s) from kernels" << "8|0.002";
        QTest::newRow("by step")
            << "select step, start_s from kernels where category = 'matmul' and step > 2"
            << "3|0.00247; 4|0.00347";
        QTest::newRow("launches") << "select p.name, count(*) from kernels k join events e on e.id "
                                     "= k.launch_id join events p on p.id = e.parent_id group by 1"
                                  << "aten::mm|4; c10d::allreduce_|4";
        QTest::newRow("own time")
            << "select distinct own_time_s from events where name = 'aten::mm'" << "2e-05";
        QTest::newRow("layers") << "select l.name, l.time_s from kernels k join layers l on l.id = "
                                   "k.layer_id where k.category = 'matmul' limit 1"
                                << "aten::mm|0.0003";
        QTest::newRow("steps") << "select name, start_s, compute_s from steps where step = 2"
                               << "ProfilerStep#2|0.001415|0.0003";
        QTest::newRow("edges") << "select kind, count(*) from edges group by 1" << "launch|12";
        QTest::newRow("arguments")
            << "select distinct value from arguments where name = 'grid'" << "[8,4,1]";
        QTest::newRow("collectives")
            << "select name, count(*), sum(time_s) from collectives" << "all_reduce|4|0.0008";
        QTest::newRow("join by text")
            << "select count(*) from kernels a join kernels b on a.name = b.name" << "32";
        QTest::newRow("join by another collation")
            << "select count(*) from kernels a cross join kernels b on b.name = upper(a.name) "
               "collate nocase"
            << "32";
        QTest::newRow("join by a converted value")
            << "select count(*) from steps s cross join kernels k on k.step = s.step || ''" << "8";
        QTest::newRow("a comment at the end") << "select 1; -- done" << "1";
        QTest::newRow("mistake") << "select 'é',\n  nam from events"
                                 << "line 2, column 3: no such column: nam";
        QTest::newRow("two statements")
            << "select 1; drop table events"
            << "line 1, column 10: only one statement can be run at a time";
    }

    void answers()
    {
        QFETCH(QString, sql);
        QFETCH(QString, expected);
        QCOMPARE(resultOf(fixtureRuns({trace}), sql), expected);
    }

    // With "+", a column is an expression, which SQLite has to group by itself.
    void groupsAsSqliteWould()
    {
        const RunViews runs = fixtureRuns({trace, "pytorch/gpu-training.json"});
        for (const QString columns :
             {"@name", "@step, @category", "@lane, @run, @layer_id", "@parent_id"}) {
            const QString sql =
                QString("select %1, count(*), round(sum(time_s), 9) from events group by %1")
                    .arg(columns);
            const QString expected = resultOf(runs, QString(sql).replace(u'@', u'+'));
            QVERIFY(expected.count(u';') > 10);
            QCOMPARE(resultOf(runs, QString(sql).remove(u'@')), expected);
        }
        QCOMPARE(
            resultOf(runs.first(1), "select step from kernels group by step order by step desc"),
            "4; 3; 2; 1");
    }

    void canOnlyRead()
    {
        const QString path = scratchPath("written.db");
        for (const QString &sql : QStringList{
                 "attach '" + path + "' as other", "vacuum into '" + path + "'",
                 "create table t(a)", "create temp view v as select 1", "delete from events",
                 "update layers set name = 1", "update sqlite_master set sql = ''",
                 "pragma writable_schema = on", "begin", "select load_extension('x')",
                 "select * from pragma_database_list"})
            QVERIFY2(!Sql::RunDatabase(fixtureRuns({trace})).query(sql).error.isEmpty(),
                     qPrintable(sql));
        QVERIFY(!QFile::exists(path));
    }

    void anEndlessQueryCanBeStopped()
    {
        const std::stop_source stop;
        const std::jthread stopper([&] { stop.request_stop(); });
        Sql::RunDatabase database({}, stop.get_token());
        QVERIFY_THROWS_EXCEPTION(Stopped,
                                 database.query("with recursive n(i) as (select 1 union all select "
                                                "i + 1 from n) select count(*) from n"));
    }

    void aResultThatIsCutSaysSo()
    {
        const Answer answer =
            answerOn("query", fixtureRuns({trace}),
                     {{"sql", "select * from kernels"}, {"running", true}, {"most_rows", 3}});
        QCOMPARE(answer.main().caption().headline, "The query gives more than 3 rows.");
        QCOMPARE(answer.main().rowCount(), 3);
    }

    void idsTellRunsApartAndLeadToTheirEvents()
    {
        const RunViews runs =
            fixtureRuns({"pytorch-memory/training.pickle", "pytorch/gpu-training.json", trace});
        QCOMPARE(
            resultOf(runs, "select count(*) - count(distinct id), count(distinct run) from events"),
            "0|2");
        QCOMPARE(resultOf(runs, "select sum(bytes) >> 20 from allocations where end_s is null and "
                                "run like 'training%'"),
                 "56");
        const Answer answer =
            answerOn("query", runs,
                     {{"running", true},
                      {"sql", "select name, id from kernels where name like '%sgemm_128%'"}});
        const LayerSet second = answer.main().layersOf(1);
        QCOMPARE(second.run, runs[2].id);
        QVERIFY(second.moment->span == TimeSpan(2'470'000, 2'770'000));
        QCOMPARE(second.moment->fellows->size(), 4U);
    }

    void kernelsAgreeWithTheSummaryInEveryFormat()
    {
        int files = 0;
        for (const ParserPlugin *parser : ParserRegistry::installed().parsers()) {
            for (const QFileInfo &file :
                 QDir(fixturePath(parser->format().id)).entryInfoList(QDir::Files)) {
                const ProfilePtr profile = load(file.filePath(), {.keepsEvents = false}).profile;
                if (profile->recorded.kernels.value_or(0) == 0)
                    continue;
                ++files;
                const auto cells = Sql::RunDatabase(runsOf({profile}))
                                       .query("select count(*), sum(time_s) from kernels")
                                       .cells;
                QCOMPARE(file.fileName() + ' ' + cells.at(0).toString(),
                         file.fileName() + ' ' + QString::number(*profile->recorded.kernels));
                VERIFY_NEAR(cells.at(1).toDouble(), *profile->recorded.kernelTimeS);
            }
        }
        QVERIFY(files > 10);
    }

    void everyExampleHasRows()
    {
        const RunViews runs =
            fixtureRuns({"pytorch/gpu-training.json", "pytorch-memory/training.pickle"});
        for (const auto &[title, sql] : exampleQueries())
            QVERIFY2(Sql::RunDatabase(runs).query(sql).rows() > 0, qPrintable(title));
    }

    void theCommandPrintsRowsByColumn()
    {
        const QString sql = "select k.name, e.name, null as none from kernels k join events e on "
                            "e.id = k.launch_id";
        const ProgramResult joined =
            runProgram({"query", fixturePath(trace), "--json", "--sql", sql});
        QCOMPARE(joined.json()["rows"][0].toObject(),
                 QJsonObject({{"name", "void blas::sgemm_128<float>(float*)"},
                              {"name_2", "cudaLaunchKernel"},
                              {"none", QJsonValue()}}));
        const ProgramResult mistaken =
            runProgram({"query", fixturePath(trace), "--sql", "selec 1"});
        QCOMPARE(mistaken.status, 2);
        VERIFY_CONTAINS(mistaken.err, "line 1, column 1: near \"selec\": syntax error");
    }

    void theCommandWritesADatabaseButLosesNone()
    {
        const QString path = scratchPath("tables.sqlite");
        for (int round = 0; round < 2; ++round)
            QCOMPARE(runProgram({"query", fixturePath(trace), "-o", path}).err, "");
        sqlite3 *connection = nullptr;
        sqlite3_open(path.toUtf8(), &connection);
        QByteArray count;
        sqlite3_exec(
            connection, "select count(*) from kernels k join events e on e.id = k.launch_id",
            [](void *text, int, char **cells, char **) {
                *static_cast<QByteArray *>(text) = cells[0];
                return 0;
            },
            &count, nullptr);
        sqlite3_close(connection);
        QCOMPARE(count, "8");

        const QByteArray recording = readFile(fixturePath("nsys/training.sqlite"));
        const QString other = writeScratch("recording.sqlite", recording);
        QCOMPARE(runProgram({"query", fixturePath(trace), "-o", other}).status, 1);
        QCOMPARE(readFile(other), recording);
    }
};

QTEST_GUILESS_MAIN(TestQuery)
#include "tst_query.moc"

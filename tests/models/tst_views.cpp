// What must hold for every view, and for the texts that workspaces and sentences depend on.

#include "testing.h"
#include "tr.h"
#include "view.h"
#include "workspace.h"

#include <QAbstractItemModelTester>
#include <QDir>
#include <QTranslator>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

Subject subjectWithAllKindsOfRuns()
{
    const RunViews runs = fixtureRuns(
        {"deeppool/three-batches.txt", "pytorch-memory/training.pickle",
         "autotvm/three-devices.log", "pytorch/input-bound.json", "pytorch/rank0-of-2.json",
         "pytorch/rank1-of-2.json", "tensorrt/half.profile.json", "tensorrt/single.profile.json",
         "pytorch/serving.json.gz"});
    return {.runs = runs, .openRuns = runs, .current = runs.first(), .selectedLayers = {0}};
}

// Into a language in which every text differs.
class Translator : public QTranslator
{
public:
    bool isEmpty() const override { return false; }

    QString translate(const char *, const char *text, const char *, int) const override
    {
        return "¿" + QString::fromUtf8(text);
    }
};

} // namespace

class TestViews : public QObject
{
    Q_OBJECT

private slots:
    void everyChoiceGivesSoundModelsAndAChart()
    {
        for (const View &view : allViews()) {
            Subject subject = subjectWithAllKindsOfRuns();
            const auto fitting = std::ranges::find_if(
                subject.runs, [&](const RunView &run) { return view.fits({run}); });
            if (view.takes == View::Takes::CurrentRun)
                subject.current = *fitting;
            QList<QVariantMap> states = {{}};
            for (const Option &option : view.options) {
                for (const Option::Choice &choice : option.choices)
                    states += {{option.key, choice.key}};
                if (option.kind == Option::Kind::Switch)
                    states += {{option.key, true}};
            }
            for (const QVariantMap &state : std::as_const(states)) {
                const Answer answer = view.answer(subject, state);
                QCOMPARE(answer.tables.first().name, "main");
                // Nobody has said what the devices cost, the sweep has no memory events, and a
                // query has no chart.
                const bool lacksData = state["rank_by"].toString().startsWith("work-")
                                       || state["metric"] == "memory" || view.name == u"query";
                QVERIFY2(answer.chart().isEmpty() == lacksData,
                         qPrintable(view.name + ' ' + state.keys().join(u' ')));
                for (const Answer::Table &table : answer.tables)
                    const QAbstractItemModelTester tester(table.model.get());
            }
        }
    }

    void everyViewSaysWhatItLacks()
    {
        for (const View &view : allViews()) {
            const Answer answer = view.answer({}, {});
            QCOMPARE(answer.main().rowCount(), 0);
            QVERIFY(answer.chart().isEmpty());
            QVERIFY2(answer.main().caption().headline.endsWith(u'.'), qPrintable(view.name));
        }
    }

    void everyAnalysisCanBeStopped()
    {
        const Subject subject = subjectWithAllKindsOfRuns();
        std::stop_source stop;
        stop.request_stop();
        for (const View &view : allViews())
            QVERIFY_THROWS_EXCEPTION(Stopped, view.analyse(subject, {}, stop.get_token()));
    }

    void senselessSavedValuesGiveTheDefaults()
    {
        const Subject subject = subjectWithAllKindsOfRuns();
        for (const View &view : allViews()) {
            QVariantMap state;
            for (const Option &option : view.options)
                state[option.key] = QVariantList{-1};
            QCOMPARE(toJson(view.answer(subject, state).main().toRecord()),
                     toJson(view.answer(subject, {}).main().toRecord()));
        }
    }

    void countsHaveTheirPlural()
    {
        QCOMPARE(Tr::tr("%Ln layer(s)", nullptr, 0), "0 layers");
        QCOMPARE(Tr::tr("%Ln layer(s)", nullptr, 1), "1 layer");
        QCOMPARE(Tr::tr("%Ln layer(s)", nullptr, 1024), "1,024 layers");
    }

    void runsAreFoundAgainInAnotherLanguage()
    {
        int variants = 0;
        for (const ParserPlugin *parser : ParserRegistry::installed().parsers()) {
            for (const QFileInfo &file :
                 QDir(fixturePath(parser->format().id)).entryInfoList(QDir::Files)) {
                const ProfilePtr plain = load(file.filePath()).profile;
                Translator translator;
                QCoreApplication::installTranslator(&translator);
                const ProfilePtr translated = load(file.filePath()).profile;
                QCOMPARE(translated->runs.size(), plain->runs.size());
                for (size_t run = 0; run < plain->runs.size(); ++run) {
                    QCOMPARE(translated->runs[run].variant, plain->runs[run].variant);
                    for (const Condition condition : SavedRun::identifyingConditions)
                        QCOMPARE(translated->runs[run].conditions[condition],
                                 plain->runs[run].conditions[condition]);
                    variants += plain->runs[run].variant.isEmpty() ? 0 : 1;
                }
            }
        }
        QVERIFY(variants > 0);
    }

    void variantsThatWereSavedTranslatedStillMatch()
    {
        const auto matches = [](const QStringList &variants) {
            const ProfilePtr profile =
                loadText("name,ms,run,variant\na,1,x,rank 0\na,1,y,rank 1\n").profile;
            QList<SavedRun> saved;
            for (const QString &variant : variants)
                saved += SavedRun{RunId(saved.size()), variant, profile->runs[0].conditions};
            QList<int> ids;
            for (const std::optional<SavedRun> &match : takeMatches(saved, *profile))
                ids += match ? int(match->id) : -1;
            return ids;
        };
        QCOMPARE(matches({"Rang 0", "Rang 1"}), QList({0, 1}));
        QCOMPARE(matches({"rank 1", "rank 0"}), QList({1, 0}));
        QCOMPARE(matches({"rank 2", "rank 3"}), QList({-1, -1}));
    }
};

QTEST_GUILESS_MAIN(TestViews)
#include "tst_views.moc"

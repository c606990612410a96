#pragma once

#include "load.h"
#include "view.h"

#include <QJsonObject>
#include <QTest>

// Passes if `actual`, a double or an optional one, is within 0.01% of `expected`.
#define VERIFY_NEAR(actual, expected)                                                              \
    QVERIFY2(Layerscope::Testing::isNear(actual, expected),                                        \
             qPrintable(Layerscope::Testing::describeMiss(actual, expected)))

#define VERIFY_CONTAINS(text, part) QVERIFY2((text).contains(part), qPrintable(text))

namespace Layerscope::Testing {

bool isNear(std::optional<double> actual, double expected);
QString describeMiss(std::optional<double> actual, double expected);

QString fixturePath(const QString &name);
QByteArray readFile(const QString &path);
// In a folder that lasts as long as the test program.
QString scratchPath(const QString &name);
QString writeScratch(const QString &name, const QByteArray &content);
// A scratch folder of that name, with the JSON files of the fixtures' folder.
QString folderOfJsonFixtures(const QString &name);

ProfilePtr loadFixture(const QString &name, const LoadOptions &options = {});
LoadResult loadText(const QByteArray &content, const LoadOptions &options = {});
// All of the profile's diagnostics, one to a line.
QString problemsOf(const ProfilePtr &profile);
// With ids and labels, as a workspace gives them.
RunViews runsOf(const QList<ProfilePtr> &profiles);
// The same, with the built-in device peaks.
RunViews runsWithPeaks(const ProfilePtr &profile);
RunViews fixtureRuns(const QStringList &names);
// From the text of a CSV file.
RunViews sheetRuns(const QByteArray &csv);
// What a view answers about these runs. The first is the current one.
Answer answerOn(const QString &view, const RunViews &runs, const QVariantMap &state = {});
// The exact spelling of the layer's geometry, or "none".
QString geometryOf(const Layer &layer);

struct ProgramResult
{
    int status = -1;
    QString out;
    QString err;

    QJsonObject json() const;
};
// Runs the built program, without a display.
ProgramResult runProgram(const QStringList &arguments, const QByteArray &input = {});
// The same for a bash script, in which the command "layerscope" is the built program.
ProgramResult runShell(const QString &script);

} // namespace Layerscope::Testing

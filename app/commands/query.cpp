#include "outputfile.h"
#include "rundatabase.h"
#include "viewcommand.h"

#include <QTemporaryFile>

namespace Layerscope {
namespace {

ExitStatus writeTables(Invocation &invocation)
{
    if (std::ranges::any_of(QStringList{"sql", "json", "csv", "schema"},
                            [&](const QString &flag) { return invocation.isSet(flag); }))
        failUsage(Tr::tr("-o writes all the tables, and cannot be combined with --sql, --schema, "
                         "--csv or --json"));
    invocation.keepEvents(true);
    invocation.read(invocation.arguments());
    const QString path = invocation.value("output");
    const auto fail = [&](const QString &cause) {
        throw CommandError(ExitStatus::Failed, Tr::tr("%1: cannot write: %2").arg(path, cause));
    };
    // It may be larger than SQLite can hold in memory.
    QTemporaryFile file;
    if (!file.open())
        fail(file.errorString());
    if (const auto cause = Sql::RunDatabase(invocation.runsInUse()).write(file.fileName()))
        fail(*cause);
    const uchar *bytes = file.map(0, file.size());
    if (!bytes)
        fail(file.errorString());
    writeOutputFile(path,
                    QByteArray::fromRawData(reinterpret_cast<const char *>(bytes), file.size()),
                    invocation, Sql::RunDatabase::signatureOffset);
    return invocation.inputStatus();
}

} // namespace

ViewSyntax querySyntax()
{
    return {
        .answers = answersOnFiles,
        .ownFlags = {{{"o", "output"}, Tr::tr("Write the tables into this SQLite file."), "FILE"}},
        .run = [](const View &view, Invocation &invocation) {
            return invocation.isSet("output") ? writeTables(invocation)
                                              : printAnswers(view, invocation);
        }};
}

} // namespace Layerscope

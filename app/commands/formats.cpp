#include "command.h"
#include "output.h"
#include "parserregistry.h"

namespace Layerscope {
namespace {

class FormatsModel : public TableModel
{
public:
    explicit FormatsModel(const QList<const ParserPlugin *> &parsers)
    {
        const QList<Column> columns = {
            {"id",
             Tr::tr("Format"),
             Unit::None,
             {},
             [=](int row) { return parsers[row]->format().id; }},
            {"description",
             Tr::tr("Description"),
             Unit::None,
             {},
             [=](int row) { return parsers[row]->format().description; }},
        };
        const Caption caption{.headline = Tr::tr("Files are recognised by their content.")};
        setTable({caption, columns, int(parsers.size())});
    }

protected:
    Record content() const override { return {{"formats", rowRecords()}}; }
};

ExitStatus listFormats(Invocation &invocation)
{
    if (!invocation.arguments().isEmpty())
        failUsage(Tr::tr("“formats” takes no files"));
    const ParserRegistry &registry = ParserRegistry::installed();
    const QList<const ParserPlugin *> parsers = registry.parsers();
    for (const Diagnostic &problem : registry.problems())
        printMessage(problem.text());
    Output(invocation).print(FormatsModel(parsers));
    return ExitStatus::Done;
}

} // namespace

Command formatsCommand()
{
    return {"formats", "[OPTIONS]", Tr::tr("List the formats that can be read."), outputFlags(),
            listFormats};
}

} // namespace Layerscope

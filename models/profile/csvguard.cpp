#include "csvguard.h"

namespace Layerscope {
namespace {

// Text that already looks guarded is guarded again, so that the guard can be taken off safely.
bool needsGuard(QStringView text)
{
    while (text.startsWith(u'\'') || text.startsWith(u' '))
        text = text.sliced(1);
    return !text.isEmpty() && QStringView(u"=+-@\t\r").contains(text.front());
}

} // namespace

QString withFormulaGuard(const QString &text)
{
    return needsGuard(text) ? '\'' + text : text;
}

QStringView withoutFormulaGuard(QStringView cell)
{
    return cell.startsWith(u'\'') && needsGuard(cell) ? cell.sliced(1) : cell;
}

} // namespace Layerscope

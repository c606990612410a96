#include "pythonframes.h"

#include <QRegularExpression>

namespace Layerscope {

bool isFrameworkFrame(const QString &name)
{
    // PyTorch's profiler cuts the folders of the search path off, so the names have to tell.
    static const QRegularExpression framework(
        R"(^<(?!ipython-input|stdin)|/(lib/python[\d.]+t?|Lib)/(?!\w+-packages/)|/torchinductor_)"
        R"(|/torch/(nn|autograd|optim|utils|distributed|cuda|amp|functional|_\w+)[/.])"
        R"(|(^|-packages/)(torch|functorch|triton|numpy|PIL|tqdm|IPython|ipykernel)/)"
        R"(|^(asyncio|collections|concurrent|ctypes|importlib|json|logging|multiprocessing|re)"
        R"(|unittest)/)"
        R"(|^(_\w+|abc|codecs|contextlib|copy|dataclasses|enum|functools|inspect|os|pathlib|pickle)"
        R"(|posixpath|queue|random|runpy|selectors|threading|traceback|types|typing|warnings)"
        R"(|weakref)\.py\()");
    return name.contains(framework);
}

bool isLibraryFrame(const QString &name)
{
    return name.contains(u"-packages/") || isFrameworkFrame(name);
}

QString describeFrame(const QString &name)
{
    static const QRegularExpression frame(R"(^(?:.*[/\\])?([^/\\]+)\((\d+)\): (.+)$)");
    static const QRegularExpression address(" at 0x[0-9a-f]+");
    return QString(name).replace(frame, R"(\3 (\1:\2))").remove(address);
}

QString withoutLineNumber(QString name)
{
    static const QRegularExpression line(R"(\(\d+\)(?=: ))");
    return name.remove(line);
}

} // namespace Layerscope

#include "recordinghelp.h"

#include <QBoxLayout>
#include <QFontDatabase>
#include <QLabel>
#include <QPlainTextEdit>
#include <QTabBar>

namespace Layerscope {

RecordingHelp::RecordingHelp(QWidget *parent)
    : QTabWidget(parent)
{
    tabBar()->setAccessibleName(tr("Tools"));
    addRecipe("PyTorch",
              "from torch.profiler import profile, schedule\n\n"
              "with profile(schedule=schedule(wait=2, warmup=3, active=5, repeat=1),\n"
              "             record_shapes=True, with_stack=True) as recording:\n"
              "    for _ in range(10):\n"
              "        run_one_iteration()\n"
              "        recording.step()\n"
              "recording.export_chrome_trace(\"trace.json.gz\")",
              tr("Shapes give the FLOPs, stacks the module tree, and steps a mean and a spread."));
    addRecipe(tr("Memory"),
              "torch.cuda.memory._record_memory_history(max_entries=1_000_000)\n"
              "try:\n    train()\nfinally:\n"
              "    torch.cuda.memory._dump_snapshot(\"snapshot.pickle\")",
              tr("Start before the model is made. The snapshot explains an out-of-memory error."));
    addRecipe("Nsight",
              "nsys profile --trace=cuda,nvtx --export=sqlite -o run python train.py\n\nncu --set "
              "roofline --csv --page raw python infer.py > kernels.csv",
              tr("Open run.sqlite for steps and a timeline, or the CSV for a measured roofline."));
    addRecipe("JAX",
              "with jax.profiler.trace(\"logs\"):\n    for step in range(5):\n"
              "        with jax.profiler.StepTraceAnnotation(\"train\", step_num=step):\n"
              "            jax.block_until_ready(run_one_iteration())",
              tr("Open the folder. TensorFlow’s profiler writes the same files."));
    addRecipe("ONNX Runtime",
              "options = onnxruntime.SessionOptions()\n"
              "options.enable_profiling = True\n"
              "session = onnxruntime.InferenceSession(\"model.onnx\", options)\n"
              "for _ in range(20):\n"
              "    session.run(None, inputs)\n"
              "print(session.end_profiling())",
              tr("It prints the name of the file to open. The first call counts as warm-up."));
    addRecipe("TensorRT",
              "trtexec --onnx=model.onnx --profilingVerbosity=detailed \\\n"
              "    --separateProfileRun \\\n"
              "    --exportProfile=model.profile.json \\\n"
              "    --exportLayerInfo=model.graph.json",
              tr("Open the profile. The layer information beside it adds shapes and precisions."));
    addRecipe("llama.cpp",
              "llama-bench -m model.gguf -p 1024 -ub 128,256,512,1024 > results.md 2>&1",
              tr("Open the results of each machine, or their folder. Plain logs of trtexec work "
                 "the same way."));
    addRecipe("TFLite",
              "benchmark_model --graph=model.tflite \\\n    --enable_op_profiling=true > "
              "profile.log 2>&1",
              tr("Open the log, or paste it."));
    addRecipe("OpenVINO", "benchmark_app -m model.xml -report_type average_counters",
              tr("Open the counters report that it writes."));
    addRecipe(tr("Others"), "name,time (ms),batch\nconv1,1.5,8\nrelu1,0.2,8",
              tr("Any sheet with names and times will do. So will TVM’s tuning logs, Chrome "
                 "traces, and ONNX and Paddle models."));
}

void RecordingHelp::addRecipe(const QString &tool, const QString &code, const QString &remark)
{
    auto *text = new QPlainTextEdit(code);
    text->setAccessibleName(tr("Recording with %1").arg(tool));
    text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    text->setLineWrapMode(QPlainTextEdit::NoWrap);
    text->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    auto *label = new QLabel(remark);
    label->setWordWrap(true);
    auto *page = new QWidget;
    auto *layout = new QVBoxLayout(page);
    layout->setSpacing(6);
    layout->addWidget(text);
    layout->addWidget(label);
    addTab(page, tool);
}

} // namespace Layerscope

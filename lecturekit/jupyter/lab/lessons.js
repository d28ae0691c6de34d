// Brings the lesson in view to life, and frees the kernels of lessons that were only looked at.
// Nothing runs by itself but cells that the server names, letter for letter, as the course's own.
import { attach, codeCells, explorersIn, isStill, offerRevival, quietly, sourceOf } from "./stills.js";

const OTHERS_KEPT_AWAKE = 2;
const STOPPED = "The kernel has stopped, so this picture is still.";
// It imports nothing new, since an import could find a file beside the notebook, and it uses no
// name that a student's variable could hide.
const QUESTION = `__import__("IPython").core.display.JSON({
  "folder": __import__("os").getcwd(),
  "ran": [code.strip() for code in get_ipython().history_manager.input_hist_raw if code.strip()],
  **(lambda ours: ours.status() if ours else {})(__import__("sys").modules.get("lecturekit.display.notebook"))})`;

async function evaluate(kernel, expression) {
  const request = kernel.requestExecute({ code: "", silent: true, stop_on_error: false, user_expressions: { expression } });
  const { content } = await request.done;
  return content.status === "aborted" ? evaluate(kernel, expression) : content.user_expressions?.expression?.data?.["application/json"];
}

export function activate(app) {
  const { sessions, serverSettings } = app.serviceManager, watched = new WeakSet(), busy = new WeakSet();
  const visible = () => [...app.shell.widgets("main")].filter((widget) => widget.isVisible);
  let recent = [];

  async function courseCode(path, folder) {
    const query = new URLSearchParams({ path, ...(folder && { folder }) });
    const headers = serverSettings.token ? { Authorization: `token ${serverSettings.token}` } : {};
    const reply = await fetch(`${serverSettings.baseUrl}lecturekit/course-code?${query}`, { headers, cache: "no-store" });
    const { cells = [], refusal } = reply.ok ? await reply.json() : {};
    return { cells, refusal, has: (source) => cells.some((cell) => cell.source === source) };
  }

  async function run(panel, cell) {
    cell.node.style.minHeight = `${cell.node.offsetHeight}px`; // or the page would jump
    const release = () => setTimeout(() => { cell.node.style.minHeight = ""; }, 500);
    await cell.constructor.execute(cell, panel.sessionContext, { deletedCells: [] }).finally(release);
  }

  // One cell at a time, so that the first explorer answers while the others are being built.
  async function runCourseCells(panel, kernel, course, ran, ours) {
    let isUndisturbed = ran.every(course.has), isAsShipped = true;
    const notice = (_, { msg: { content }, direction }) => {
      if (direction === "send" && content.code && !course.has(content.code.trim())) isUndisturbed = false;
    };
    kernel.anyMessage.connect(notice);
    if (isUndisturbed) await evaluate(kernel, `__import__("lecturekit").live`); // the stills stay meanwhile
    for (const [index, cell] of codeCells(panel).filter(sourceOf).entries()) {
      if (!isUndisturbed || cell.isDisposed) break; // we could overwrite the student's variables
      const source = sourceOf(cell), standsAlone = course.cells.some((own) => own.folded && own.source === source);
      isAsShipped &&= course.cells[index]?.source === source;
      const isDue = (!ran.includes(source) || isStill(cell)) && cell.model.executionState !== "running";
      if (!isDue || !(isAsShipped || standsAlone)) continue;
      ours.add(cell);
      await run(panel, cell);
    }
    kernel.anyMessage.disconnect(notice);
  }

  async function runAllAsked(panel, clicked, ran) {
    for (const cell of codeCells(panel).filter(sourceOf)) {
      if (cell === clicked || !ran.includes(sourceOf(cell))) await run(panel, cell);
    }
  }

  async function wake(panel, clicked, ours) {
    const context = panel.sessionContext, { path } = panel.context;
    let course = await courseCode(path);
    if (!course.cells.length && !codeCells(panel).some((cell) => explorersIn(cell).length)) return;
    await context.ready;
    if (!context.session?.kernel && (clicked || course.cells.length)) await context.changeKernel({ name: "python3" });
    const kernel = context.session?.kernel;
    if (kernel?.status === "dead" && clicked) await context.restartKernel();
    const status = (await kernel?.info)?.language_info.name === "python" && (await evaluate(kernel, QUESTION));
    if (!status) return;
    const idle = codeCells(panel).filter((cell) => cell.model.executionState !== "running" && isStill(cell));
    for (const cell of idle) attach(cell, status.models?.[cell.model.id]);
    course = await courseCode(path, status.folder);
    if (clicked) await runAllAsked(panel, clicked, status.ran);
    else if (course.cells.length) await runCourseCells(panel, kernel, course, status.ran, ours);
    return course.refusal;
  }

  async function attend(panel, clicked) {
    if (busy.has(panel)) return;
    busy.add(panel);
    offerRevival(panel);
    // Connecting to a kernel is enough to make a newly opened notebook count as changed.
    const wasSaved = !clicked && !(watched.has(panel) && panel.model.dirty);
    if (!watched.has(panel)) watch(panel);
    const reason = await quietly(panel, wasSaved, (ours) => wake(panel, clicked, ours)).catch(() => STOPPED);
    busy.delete(panel);
    offer(panel, reason ?? "This picture is still.");
  }

  function offer(panel, reason) {
    if (!panel.isDisposed && !busy.has(panel)) offerRevival(panel, reason, (cell) => attend(panel, cell));
  }

  function watch(panel) {
    async function stopped() {
      if (panel.isDisposed) return;
      await quietly(panel, !panel.model.dirty, () => codeCells(panel).forEach((cell) => attach(cell)));
      offer(panel, STOPPED);
    }
    panel.sessionContext.kernelChanged.connect((_, { oldValue }) => oldValue && stopped());
    panel.sessionContext.statusChanged.connect((_, status) => /dead|restarting/.test(status) && stopped());
    panel.model.contentChanged.connect(() => {
      for (const cell of codeCells(panel)) if (!isStill(cell)) cell.outputArea.node.querySelector(":scope > .lk-revive")?.remove();
    });
    watched.add(panel);
  }

  async function freeKernels() {
    await sessions.refreshRunning();
    const inView = visible().map((widget) => widget.context?.path);
    const others = [...sessions.running()].filter(({ path, kernel }) => kernel && !inView.includes(path));
    others.sort((a, b) => recent.indexOf(b.path) - recent.indexOf(a.path) || b.kernel.last_activity.localeCompare(a.kernel.last_activity));
    for (const model of others.slice(OTHERS_KEPT_AWAKE)) {
      const course = await courseCode(model.path);
      if (!course.cells.length || model.kernel.execution_state === "busy") continue;
      const session = sessions.connectTo({ model, kernelConnectionOptions: { handleComms: false } });
      const status = await evaluate(session.kernel, QUESTION);
      session.dispose();
      const isSpare = status?.ran.every(course.has) && !status.holds_work;
      if (isSpare && !recent.slice(-OTHERS_KEPT_AWAKE).includes(model.path)) await sessions.shutdown(model.id);
    }
  }

  async function onArrival() {
    // No tab is current until one gets the focus, which after a reload may never happen.
    const panel = app.shell.currentWidget ?? visible()[0];
    if (document.hidden || !panel?.sessionContext || !panel.content?.widgets) return;
    await panel.context.ready;
    recent = [...recent.filter((path) => path !== panel.context.path), panel.context.path];
    await attend(panel);
    await freeKernels();
  }

  app.restored.then(() => {
    app.shell.currentChanged?.connect(onArrival);
    app.shell.layoutModified?.connect(() => app.shell.currentWidget || onArrival());
    document.addEventListener("visibilitychange", onArrival);
    onArrival();
  });
}

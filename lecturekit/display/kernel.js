// What to tell the reader when the kernel does not answer a widget.
function silence(model) {
  const kernel = model.widget_manager?.kernel;
  const busy = kernel?.status === "busy" && kernel.connectionStatus === "connected";
  const stopped = "The kernel has stopped or restarted. Run this cell again, after the cells above it.";
  return { busy, text: busy ? "Waiting for the kernel, which is busy." : stopped };
}

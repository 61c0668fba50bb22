// Plotly.react on one lasting element: with the layout's uirevision, it keeps the camera.
export default function ({ data, parentElement }) {
  const plot = parentElement.querySelector("div");
  Object.assign(plot, { role: "figure", ariaLabel: data.name });
  plot.style.height = parentElement.style.height = "100%";

  function draw() {
    if (!window.Plotly) return void (plot.waiting = setTimeout(draw, 100));
    const { data: traces, layout } = JSON.parse(data.figure);
    const { color, fontFamily: family } = getComputedStyle(plot);
    Object.assign(layout.font, { color, family });
    Object.assign(layout, { width: plot.clientWidth, height: plot.clientHeight });
    // uirevision alone forgets a drag that ends outside the figure.
    const scene = plot._fullLayout?.scene?._scene;
    if (scene && layout.scene) layout.scene.camera = scene.getCamera();
    window.Plotly.react(plot, traces, layout, data.config);
  }
  function stop() {
    clearTimeout(plot.waiting);
    plot.watcher?.disconnect();
  }
  stop();
  plot.watcher = new ResizeObserver(draw);
  plot.watcher.observe(plot);
  return () => (stop(), window.Plotly?.purge(plot));
}

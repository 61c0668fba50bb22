const SCENE_WIDTH = 1.24; // Over its height: room for the triangle and the names of its corners.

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
    if (layout.scene) {
      // A scene is scaled by its height alone, so in a narrow frame it would lose its sides.
      const share = Math.min(1, layout.width / (SCENE_WIDTH * (layout.height - layout.margin.t)));
      layout.scene.domain = { y: [(1 - share) / 2, (1 + share) / 2] };
    }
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

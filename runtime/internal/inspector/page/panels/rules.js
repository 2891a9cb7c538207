/** Draws lines under the world, for a sense of scale. @param {CanvasRenderingContext2D} pen @param {Box} view @param {number} scale */
export function drawRules(pen, view, scale) {
  const [width, height] = [(view.right - view.left) * scale, (view.bottom - view.top) * scale];
  const gap = 10 ** Math.ceil(Math.log10(14 / scale)) * scale;
  pen.fillStyle = "#ffffff08";
  for (let x = (-view.left * scale) % gap; x < width; x += gap) pen.fillRect(Math.round(x), 0, 1, height);
  for (let y = (-view.top * scale) % gap; y < height; y += gap) pen.fillRect(0, Math.round(y), width, 1);
}

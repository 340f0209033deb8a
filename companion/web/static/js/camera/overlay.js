// Painting tiles, words and areas over a picture. Places come as fractions of it.

const INKS = { good: "#19c25f", bad: "#ff3424", unchecked: "#58a6ff" };
const BADGE = "#1a5fd0";
const BANANA = "#ffd53d";
const WORST_LAST = ["unchecked", "good", "bad"];

const inPixels = ({ canvas }, outline) =>
  outline.map(([x, y]) => [x * canvas.width, y * canvas.height]);

function trace(pen, outline, colour, width, wash) {
  pen.beginPath();
  for (const corner of inPixels(pen, outline)) pen.lineTo(...corner);
  pen.closePath();
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  pen.stroke();
  pen.fillStyle = `${colour}${wash}`;
  pen.fill();
}

function badge(pen, { letter, outline }) {
  const [a, b, c] = inPixels(pen, outline);
  const radius = Math.max(8, 0.24 * Math.hypot(b[0] - a[0], b[1] - a[1]));
  const [x, y] = a.map((at, axis) => at + (c[axis] - at) * 0.08);
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = BADGE;
  pen.fill();
  Object.assign(pen, { fillStyle: "#fff", font: `700 ${radius * 1.45}px sans-serif` });
  Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
  pen.fillText(letter, x, y + radius * 0.08);
}

function area(pen, name, [left, top, right, bottom]) {
  const corners = [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
  trace(pen, corners, BANANA, 3, "00");
  const [[x, y]] = inPixels(pen, corners);
  Object.assign(pen, { font: "700 26px sans-serif", textAlign: "left", textBaseline: "middle" });
  pen.fillStyle = BANANA;
  pen.fillRect(x, y, pen.measureText(name).width + 20, 36);
  pen.fillStyle = "#2b2212";
  pen.fillText(name, x + 10, y + 19);
}

export function paintBacks(pen, outlines) {
  for (const outline of outlines) trace(pen, outline, BANANA, 2.5, "40");
}

export function paintView(pen, { tiles, backs, words, aim }, drawn) {
  paintBacks(pen, backs);
  for (const mark of WORST_LAST)
    for (const { outline } of words.filter((word) => word.mark === mark))
      trace(pen, outline, INKS[mark], mark === "bad" ? 5 : 3, mark === "bad" ? "30" : "00");
  for (const tile of tiles) badge(pen, tile);
  if (aim.bunch) area(pen, "The bunch", aim.bunch);
  for (const [player, sides] of Object.entries(aim.players)) area(pen, player, sides);
  if (drawn) area(pen, drawn.name, drawn.sides);
}

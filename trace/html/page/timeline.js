// The timeline: a lane for each kind of event, then the lifetimes of a few methods' versions.
const canvas = document.querySelector("canvas");
const kindLanes = ["classes", "compilations", "deoptimizations"];
const laneOf = e => isClassEvent(e) ? 0 : e.kind === "compile" ? 1 : isFailure(e) ? 2 : -1;

/** Returns the position in a list of the last event at or before the given one. */
function positionIn(list, e) {
  let low = 0;
  for (let high = list.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (list[middle].index <= e.index) low = middle; else high = middle;
  }
  return low;
}

function geometry() {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize), shown = state.shown;
  const left = Math.min(13 * rem, canvas.clientWidth / 3), width = canvas.clientWidth - left - rem;
  const start = shown[0]?.time, span = shown.at(-1)?.time - start || 1;
  const share = $("axis").value === "time" ? e => Math.min(Math.max((e.time - start) / span, 0), 1) : e => (positionIn(shown, e) + .5) / shown.length;
  const plottedMethods = state.view === "code" ? [state.method].filter(m => m) : ranked.slice(0, 3);
  return {rem, left, right: left + width, lane: 1.35 * rem, plottedMethods, x: e => left + width * share(e)};
}

function drawTimeline() {
  const {rem, left, right, lane, plottedMethods, x} = geometry(), style = getComputedStyle(canvas), shown = state.shown;
  const labels = [...kindLanes, ...plottedMethods.map(m => m.label)], height = (labels.length + 1) * lane;
  canvas.style.height = `${height}px`;
  [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, height * devicePixelRatio];
  const context = canvas.getContext("2d"), colors = {};
  const tint = name => context.fillStyle = colors[name] ??= style.getPropertyValue(`--${name}`);
  const middle = index => (index + .5) * lane;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.textBaseline = "middle";
  context.font = `${.9 * rem}px system-ui, sans-serif`;

  labels.forEach((label, i) => {
    tint(i < kindLanes.length ? "soft" : "ink");
    context.fillText(label.length > 26 ? `…${label.slice(-25)}` : label, 0, middle(i), left - rem / 2);
    tint("line");
    context.fillRect(left, middle(i), right - left, 1);
  });
  if (shown.length === 0) return;

  tint("mark");
  context.fillRect(x(state.event) - .55 * rem, 0, 1.1 * rem, height - lane);
  tint("soft");
  for (let free = left, i = 0; i < shown.length; i++) {
    if (x(shown[i]) >= free && x(shown[i]) < right - 3 * rem) {
      context.fillText(millis(shown[i].time), x(shown[i]) - rem, middle(labels.length));
      free = x(shown[i]) + 9 * rem;
    }
  }

  const sparse = shown.length < 150;
  for (const e of shown.filter(e => laneOf(e) >= 0)) {
    tint(tintOf(e));
    context.beginPath();
    if (sparse) context.arc(x(e), middle(laneOf(e)), .38 * rem, 0, 2 * Math.PI);
    else context.rect(x(e), middle(laneOf(e)) - (tintOf(e) === "c2" ? 0 : .45 * rem), 1, (e.kind === "compile" ? .45 : .9) * rem);
    context.fill();
  }

  // Where versions overlap, c2's is on top: it is the one that runs.
  context.font = `600 ${.8 * rem}px system-ui, sans-serif`;
  plottedMethods.forEach((m, i) => {
    const y = middle(kindLanes.length + i);
    for (const v of m.versions.filter(v => v.compiled && !v.skipped).sort((a, b) => a.compiler.localeCompare(b.compiler))) {
      const from = x(v.compiled), to = Math.max(v.retired ? x(v.retired) : right, from + 2);
      tint(v.compiler);
      context.fillRect(from, y - .52 * rem, to - from, 1.04 * rem);
      context.fillStyle = "white";
      context.fillRect(from - 1, y - .52 * rem, 1, 1.04 * rem);
      if (context.measureText(v.label).width + .5 * rem < to - from) context.fillText(v.label, from + .3 * rem, y + 1);
      if (v.retired && v.failure) {
        tint("failure");
        context.fillRect(to - 2, y - .62 * rem, 4, 1.24 * rem);
      }
    }
  });
}

/** Goes to the nearest event in the lane that was clicked. */
canvas.onclick = ({offsetX, offsetY}) => {
  const {x, lane, plottedMethods} = geometry(), index = Math.floor(offsetY / lane), method = plottedMethods[index - kindLanes.length];
  const inLane = state.shown.filter(e => method ? e.version?.method === method : laneOf(e) === index);
  const distance = e => Math.abs(x(e) - offsetX);
  showEvent((inLane.length > 0 ? inLane : state.shown).reduce((best, e) => distance(e) < distance(best) ? e : best, inLane[0] ?? state.shown[0]));
};

// What is on the screen. The part after # in the address holds it, so a slide can link to it.
const state = {view: "history", shown: [], event: undefined, method: ranked[0], pair: ranked[0] ? pairOf(ranked[0]) : []};
const views = {history() { drawEvents(); drawHierarchy(); }, methods: drawMethods, code: drawCode};

function draw() {
  for (const name in views) {
    $(name).hidden = name !== state.view;
    $(`tab-${name}`).classList.toggle("on", name === state.view);
  }
  drawTimeline();
  fill($("caption"), state.event && describeEvent(state.event));
  views[state.view]();
  const address = `#${[state.view, state.event?.index, ...state.pair.map(v => v.id)].join("/")}`;
  if (location.hash !== address) history[location.hash && !location.hash.startsWith(`#${state.view}`) ? "pushState" : "replaceState"](null, "", address);
}

function showEvent(e) {
  state.event = e ?? state.event;
  if (state.view === "code" && e?.version && !state.pair.includes(e.version)) showCode(e.version.method, e.version); else draw();
}

function showCode(method, version) {
  const pair = pairOf(method, version), subject = version ?? pair[0];
  if (state.event?.version !== subject) state.event = subject.failure ?? subject.compiled ?? state.event;
  Object.assign(state, {view: "code", method, pair});
  draw();
}

function chooseEvents() {
  const filters = {all: () => true, program: e => !isClassEvent(e) || e.class.app, failure: isFailure};
  state.shown = events.filter(filters[$("shown").value]);
}

/** Goes to the next or previous event; in the code view, of the displayed method. */
function step(forward) {
  const list = state.shown.filter(e => state.view !== "code" || e.version?.method === state.method), now = state.event?.index;
  showEvent(forward ? list.find(e => e.index > now) : list.findLast(e => e.index < now));
}

function followAddress() {
  const [view, event, ...ids] = location.hash.slice(1).split("/");
  const pair = ids.map(id => versions.find(v => v.id === Number(id))).filter(v => v).slice(0, 2);
  if (Object.hasOwn(views, view)) state.view = view;
  if (pair.length > 0) Object.assign(state, {method: pair[0].method, pair});
  state.event = events[event] ?? state.event;
  draw();
}

for (const name in views) $(`tab-${name}`).onclick = () => { state.view = name; draw(); };
$("previous").onclick = () => step(false);
$("next").onclick = () => step(true);
$("shown").onchange = () => { chooseEvents(); draw(); };
$("axis").onchange = window.onresize = drawTimeline;
$("class-search").oninput = drawHierarchy;
$("method-search").oninput = drawMethods;
window.onhashchange = followAddress;
window.onkeydown = key => {
  const forward = {ArrowRight: true, PageDown: true, ArrowLeft: false, PageUp: false}[key.key]; // a presenter's remote sends the page keys
  if (forward === undefined || key.altKey || key.target.matches?.("input, select")) return;
  key.preventDefault();
  step(forward);
};

document.title = `${run.title} · gvm JIT report`;
fill($("title"), run.title);
fill($("totals"), [
  count(classes.filter(c => c.app && c.loaded).length, "class", "classes"), count(versions.length, "compilation"),
  count(events.filter(e => e.kind === "break").length, "failed speculation"), count(versions.reduce((sum, v) => sum + (v.deopts ?? 0), 0), "frame") + " deoptimized",
].join(" · "));
chooseEvents();
if (state.shown.length >= 150) $("axis").value = "time";
state.event = state.pair[0]?.failure ?? state.shown.at(-1) ?? events.at(-1);
followAddress();

// The events, the hierarchy as it stood at the chosen one, and the table of methods.
// However long the run, each builds at most this many rows.
const maxRows = 120;

function drawEvents() {
  const names = {load: "load", join: "join", retire: "retire", break: "invalidate", trap: "trap", evict: "evict"};
  const shown = state.shown, from = Math.max(0, positionIn(shown, state.event) - maxRows / 2), to = from + maxRows;
  const more = (n, when, e) => n > 0 && makeClickable(el("div.row.empty", count(n, `${when} event`)), () => showEvent(e));
  fill($("events"), more(from, "earlier", shown[from]), shown.slice(from, to).map(e => makeClickable(
    el(`div.row${e === state.event ? ".on" : e.index > state.event.index ? ".future" : ""}`,
      el("span.gutter", millis(e.time)),
      e.kind === "compile" ? versionChip(e.version, false, e.version.compiler) : el(`span.chip.${tintOf(e)}`, names[e.kind]),
      el("span", describeEvent(e))),
    () => e === state.event && e.version ? showCode(e.version.method, e.version) : showEvent(e))),
  more(shown.length - to, "later", shown[to]), shown.length === 0 && el("div.empty", "No such events."));
  scrollIntoPane($("events").querySelector(".on"));
}

const hasHappened = e => e !== undefined && e.index <= state.event.index;

/** A class that extends only Object is drawn under its first interface, if that is the program's own. */
function parentOf(c) {
  const plain = !c.super?.super;
  return plain && c.interfaces.find(i => i.app) || c.super;
}

/** Chooses what to draw: the classes of the current event and their subtypes, then the newest. */
function classesToDraw() {
  const e = state.event, loaded = classes.filter(c => hasHappened(c.loaded)).sort((a, b) => b.loaded.index - a.loaded.index);
  const search = $("class-search"), involved = [e.class, e.assumption?.context, ...(e.kind === "compile" ? e.version.assumptions.map(a => a.context) : [])];
  const candidates = new Set(search.value ? loaded.filter(c => matches(c.name, search)) : [
    ...involved.filter(c => c),
    ...loaded.filter(c => c.app && (involved.includes(c.super) || c.interfaces.some(i => involved.includes(i)))),
    ...loaded.filter(c => c.app || $("shown").value === "all" || c.assumptions.some(a => hasHappened(a.version.compiled))),
  ]);
  const drawn = new Set();
  for (let c of candidates) {
    if (drawn.size >= maxRows) break;
    for (; c && !drawn.has(c); c = parentOf(c)) drawn.add(c);
  }
  return {drawn, omitted: [...candidates].filter(c => !drawn.has(c)).length};
}

/** Lists the valid and the broken assumptions about a class, each with the code that depends on it. */
function assumptionRows(c) {
  const e = state.event, groups = new Map(), maxChips = 4, maxAssumptions = 6;
  for (const a of c.assumptions) {
    const isBroken = hasHappened(a.broken), key = `${a.text} ${isBroken}`;
    if (!hasHappened(a.version.compiled) || hasHappened(a.version.retired) && !isBroken) continue;
    if (!groups.has(key)) groups.set(key, {text: shortStringAt(a.text), type: stringAt(a.type), witness: isBroken && describeWitness(a.broken), versions: []});
    const group = groups.get(key), current = a.broken === e || a.version.compiled === e;
    group.current ||= current;
    group.versions[current ? "unshift" : "push"](a.version);
  }
  const assumptions = [...groups.values()].sort((a, b) => b.current - a.current || !!b.witness - !!a.witness);
  return [assumptions.slice(0, maxAssumptions).map(assumption => el(`div.row.assumed${assumption.current ? ".on" : ""}`,
    Object.assign(el(`span.tinted.${assumption.witness ? "failure" : "c2"}`, assumption.witness ? ["✗ ", el("s", assumption.text), ` until ${assumption.witness}`] : `✓ ${assumption.text}`), {title: assumption.type}),
    assumption.versions.slice(0, maxChips).map(v => versionChip(v, assumption.witness, `${v.method.label} ${v.label}`)),
    assumption.versions.length > maxChips && el("span.soft", `and ${assumption.versions.length - maxChips} more`))),
  assumptions.length > maxAssumptions && el("div.row.assumed.soft", `and ${count(assumptions.length - maxAssumptions, "more assumption")}`)];
}

function drawHierarchy() {
  if (!state.event) return;
  const {drawn, omitted} = classesToDraw(), children = new Map();
  for (const c of classes.filter(c => drawn.has(c))) children.set(parentOf(c), [...children.get(parentOf(c)) ?? [], c]);
  const tree = c => {
    const others = c.interfaces.filter(i => i !== parentOf(c)).map(i => i.simpleName).join(", ");
    const waiting = c.forVerifier && !hasHappened(c.joined);
    return [
      el(`div.row${c === state.event.class ? ".on" : ""}`, el(c.app && !waiting ? "code" : "code.soft", c.name),
        el("span.soft", c.kind, c.app && others && ` implements ${others}`), waiting && el("i.soft", "not yet used: compilers do not count it")),
      assumptionRows(c), children.has(c) && el("div.branch", children.get(c).map(tree)),
    ];
  };
  fill($("hierarchy"), (children.get(undefined) ?? []).map(tree), drawn.size === 0 && el("div.empty", "No such class yet."),
    omitted > 0 && el("div.empty", `${count(omitted, "more class", "more classes")}: find one by its name.`));
  scrollIntoPane($("hierarchy").querySelector(".on"));
}

function drawMethods() {
  const found = ranked.filter(m => matches(`${m.class.name}::${m.name}`, $("method-search"))), maxChips = 8;
  fill($("method-list"), found.slice(0, maxRows).map(m => makeClickable(el("div.row",
    el("span.name", el("code", `${m.class.name}::${m.name}`), el("span.soft", ` ${count(m.size, "byte")}`)),
    m.failure > 0 && el("span.tinted.failure", `${count(m.failure, "version")} deoptimized`),
    m.versions.length > maxChips && "…", m.versions.slice(-maxChips).map(v => versionChip(v, v.retired || v.skipped))), () => showCode(m))),
  found.length > maxRows && el("div.empty", `${count(found.length - maxRows, "more method")}: find one by its name.`),
  found.length === 0 && el("div.empty", ranked.length > 0 ? "No such method." : "No method got hot enough to be compiled."));
}

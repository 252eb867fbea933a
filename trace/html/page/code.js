// One method: its source and bytecode, and two versions side by side.
//
// All panes follow one focus: a method, narrowed to a line or a bytecode or not at all.
// Each row has a list of bytecode positions, and is highlighted if the focus covers one.

function covers(focus, at) {
  return at.method === focus.method && (focus.bci !== undefined ? at.bci === focus.bci : focus.line === undefined || lineOf(at) === focus.line);
}

function row(focus, isOn, ...children) {
  const element = Object.assign(el("div.row", children), {isOn});
  return focus ? makeClickable(element, () => setFocus(focus)) : element;
}

function setFocus(focus) {
  if ($("method-text").method !== focus.method) drawMethodText(focus.method);
  for (const pane of $("code").querySelectorAll(".rows")) {
    for (const child of pane.children) child.classList.toggle("on", Boolean(child.isOn?.(focus)));
    if (!pane.contains(document.activeElement)) scrollIntoPane(pane.querySelector(".on"));
  }
}

const omissionNotice = m => el("div.empty", `Left out to save time. To see it, run with -XX:TraceFilter=${m.class.name}::${m.name}`);

function sourceRows(method) {
  if (!method.bytecodes && method.size > 0) return omissionNotice(method);
  const {source: lines, firstLine: first} = method, used = bytecodesOf(method).map(b => b.line).filter(line => line > 0);
  if (used.length === 0) return el("div.empty", "This method has no line numbers.");
  if (!lines && !method.class.app) return el("div.empty", "The JDK's sources need its lib/src.zip and, in a large program, -XX:TraceFilter.");
  if (!lines) return el("div.empty", `${method.class.file ?? "The source"} was not found. -XX:JitReportSourcePath says where to look.`);
  const indent = Math.min(...lines.filter(line => line.trim()).map(line => line.search(/\S/)));
  return lines.map((content, i) => {
    const line = first + i, isOn = focus => line === (focus.bci === undefined ? focus.line : lineOf(focus));
    return row(used.includes(line) && {method, line}, isOn, el("span.gutter", `${line}`), content.slice(indent));
  });
}

function drawMethodText(method) {
  const bytecodes = bytecodesOf(method).map(({bci, op, operands}) => row({method, bci},
    focus => (focus.bci ?? focus.line) !== undefined && covers(focus, {method, bci}),
    el("span.gutter", `${bci}`), op, el("span.soft", operands)));
  $("method-text").method = method;
  fill($("method-text"),
    el("div.pane.source", el("h2", method.label, el("span.soft", method.class.file)), el("div.rows.listing", sourceRows(method))),
    el("div.pane.bytecode", el("h2", "Bytecode", el("span.soft", method.descriptor)),
      el("div.rows.listing", bytecodes.length > 0 ? bytecodes : method.size > 0 ? omissionNotice(method) : el("div.empty", "None: the method is native or intrinsic."))));
}

function inliningRows(v) {
  return [row({method: v.method}, () => false, v.method.label), callsOf(v).map(({depth, site, callee, inlined, reason, profile}) => row(
    inlined && callee.bytecodes ? {method: callee} : site,
    focus => inlined && focus.method === callee || (focus.bci ?? focus.line) !== undefined && covers(focus, site),
    el(inlined ? "span.tinted.c2" : "span.tinted.retire", `${"  ".repeat(depth + 1)}${inlined ? "✓" : "✗"} ${callee.label}`),
    el("span.soft", `@${site.bci} ${reason}${profile && `, ${profile}`}`)))];
}

function assemblyRows(v) {
  if (!v.listing) return v.skipped ? el("div.empty", "There is no code.") : omissionNotice(v.method);
  const rowAt = new Map(), hex = offset => offset.toString(16).padStart(3, "0");
  // An address inside the code becomes a link to its offset.
  const linked = text => text.split(/(0x[0-9a-f]{16})/).map((part, i) => {
    const offset = Number(part) - v.listing.address;
    if (i % 2 === 0) return part;
    if (offset < 0 || offset >= v.size) return part.replace(/^0x0*/, "0x");
    return makeClickable(el("span.jump", hex(offset)), () => { scrollIntoPane(rowAt.get(offset)); rowAt.get(offset)?.focus(); });
  });
  return instructionsOf(v.listing).map(({offset, text, frames, remarks, sections}) => {
    const isOn = focus => frames.some(at => covers(focus, at)) && (focus.method !== v.method || (focus.bci ?? focus.line) !== undefined);
    const focus = frames.find(at => at.method.bytecodes), instruction = row(focus, isOn, el("span.gutter", hex(offset)), el("span", linked(text)));
    Object.assign(instruction, {tabIndex: focus ? 0 : -1, title: frames.map(at => `${at.method.label}@${at.bci}`).join(" in ")});
    rowAt.set(offset, instruction);
    return [sections.slice(-1).map(name => el("div.section", name)), instruction, remarks.map(remark =>
      Object.assign(row(focus, isOn, el("span.gutter"), el(/^(guard|dependency)/.test(remark) ? "b.tinted.failure" : "span.remark", `↳ ${remark}`)),
        {className: "row wrapped"}))];
  });
}

/** Lists a version's assumptions, its failures and its final state. */
function outcomeRows(v) {
  const traps = new Map(v.events.filter(e => e.scope !== undefined).map(e => [e.scope, e]));
  return [
    v.skipped && el("div.row.tinted.retire", `Not compiled: ${v.skipped}`),
    v.assumptions.filter(a => a.broken).map(a => el("div.row.tinted.failure", `✗ Assumed that ${shortStringAt(a.text)}, until ${describeWitness(a.broken)}`)),
    [...traps.values()].map(e => row(siteOf(e), null,
      el("span.tinted.failure", e.kind === "trap" ? `✗ Guard failed (${e.reason}${e.class ? ` on ${e.class.simpleName}` : ""}) at ` : "✗ Evicted at ", formatPosition(siteOf(e))))),
    !v.skipped && el("div.row.soft", `${count(v.size, "byte")}; ${v.deopts ? `${count(v.deopts, "deoptimization")}; ` : ""}` +
      (v.retired ? `retired: ${v.retired.reason}` : "in use to the end")),
    v.assumptions.filter(a => !a.broken).map(a => el("div.row.tinted.c2", `✓ Assumes that ${shortStringAt(a.text)}`)),
  ];
}

function versionPane(v, side) {
  const all = v.method.versions, choice = el("select", all.map(other => el("option", other.label, other.compiled && ` at ${millis(other.compiled.time)}`)));
  choice.selectedIndex = all.indexOf(v);
  choice.ariaLabel = "Version";
  choice.onchange = () => {
    state.pair[side] = all[choice.selectedIndex];
    draw();
  };
  return el("div.pane.version", el("h2", el(`span.chip.${v.compiler}`, v.compiler === "c2" ? "optimized" : "baseline"), choice),
    el("div.rows.brief", outcomeRows(v)),
    el("h3", "Inlining"), el("div.rows.listing.brief.inlining", inliningRows(v)),
    el("h3", "Assembly"), el("div.rows.listing.assembly", assemblyRows(v)));
}

/** Pairs a version, or else the first of c2's that failed, with its successor. */
function pairOf(method, chosen) {
  const all = method.versions, optimized = all.filter(v => v.compiler === "c2");
  chosen ??= optimized.find(v => v.failure) ?? all.find(v => v.failure) ?? all.at(-1);
  const peers = optimized.length > 1 && optimized.includes(chosen) ? optimized : all;
  const first = Math.max(Math.min(peers.indexOf(chosen), peers.length - 2), 0);
  return peers.slice(first, first + 2);
}

function drawCode() {
  if (!state.method) return fill($("code"), el("div.empty", "No method got hot enough to be compiled."));
  fill($("code"), Object.assign(el("div.column"), {id: "method-text"}), state.pair.map(versionPane));
  // Start at the guard that has failed, or else at the first inlined call.
  const trap = state.pair.flatMap(v => v.events).find(e => e.kind === "trap");
  setFocus(trap ? [siteOf(trap), ...framesOf(trap.scope)].find(at => at.method === state.method) : callsOf(state.pair[0]).find(call => call.inlined)?.site ?? {method: state.method});
}

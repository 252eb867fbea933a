const $ = id => document.getElementById(id);

/** Makes an element, as in el("div.row", "text"). Strings become text nodes, never markup. */
function el(selector, ...children) {
  const [tag, ...names] = selector.split(".");
  const element = document.createElement(tag);
  element.className = names.join(" ");
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const fill = (parent, ...children) => parent.replaceChildren(...el("div", children).childNodes);

/** Makes an element respond to a click, and to Enter. */
function makeClickable(element, action) {
  element.tabIndex = 0;
  element.onclick = click => { click.stopPropagation(); action(); };
  element.onkeydown = key => { if (key.key === "Enter" && key.target === element) { key.preventDefault(); action(); } };
  return element;
}

/** Scrolls a row's pane, unless the row is visible. */
function scrollIntoPane(row) {
  const pane = row?.closest(".rows");
  if (pane && (row.offsetTop < pane.scrollTop || row.offsetTop + row.offsetHeight > pane.scrollTop + pane.clientHeight)) {
    pane.scrollTop = row.offsetTop - pane.clientHeight / 3;
  }
}

const count = (n, one, many = one + "s") => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
const millis = time => `${time.toFixed(time < 1000 ? 1 : 0)} ms`;
const matches = (text, input) => text.toLowerCase().includes(input.value.trim().toLowerCase());
const formatPosition = at => [el("code", at.method.label), lineOf(at) ? ` line ${lineOf(at)}` : ` bci ${at.bci}`];

function versionChip(v, over, label = v.label) {
  return makeClickable(el(`button.chip.${v.compiler}${over ? ".over" : ""}`, label), () => showCode(v.method, v));
}

/** Returns the name of an event's color. */
const tintOf = e => isFailure(e) ? "failure" : e.kind === "compile" ? e.version.compiler : isClassEvent(e) ? "load" : e.kind;

/** Says what has happened, in a sentence. */
function describeEvent(e) {
  const v = e.version, subject = v && [el("code", v.method.label), ` (${v.label})`];
  const rebuilt = `${count(framesOf(e.scope).length, "frame")} rebuilt` + (e.objects ?? []).map(c => `, one ${classes[c].simpleName} allocated`).join("");
  switch (e.kind) {
  case "load":
    return [el("code", e.class.name), e.class.forVerifier ? " is loaded, but only for the verifier" : " is loaded", el("span.soft", ` (${e.reason})`)];
  case "join":
    return [el("code", e.class.name), " is first used, and is added to the hierarchy", el("span.soft", ` (${e.reason})`)];
  case "compile": {
    if (v.skipped) return [`${v.compiler} skips `, subject, `: ${v.skipped}`];
    const inlined = callsOf(v).filter(call => call.inlined), [first, ...others] = v.assumptions;
    return [subject, " is compiled", v.osr !== undefined && ` for its loop at bci ${v.osr}`,
      inlined.length > 0 && [", inlining ", inlined.length === 1 ? el("code", inlined[0].callee.label) : count(inlined.length, "call")],
      first && `, speculating that ${shortStringAt(first.text)}`, others.length > 0 && `, and ${others.length} more`];
  }
  case "break":
    return [e.class === e.assumption.context && "A change to ", el("code", e.class.name), ` breaks the speculation that ${shortStringAt(e.failed)}, made by `, subject];
  case "retire":
    return [subject, ` takes no more calls: ${e.reason}`];
  case "trap":
    return [subject, ` fails a guard (${e.reason}${e.class ? ` on ${e.class.simpleName}` : ""}) at `, formatPosition(siteOf(e)), `; ${rebuilt}`];
  case "evict":
    return ["A running ", subject, " is evicted at ", formatPosition(siteOf(e)), `; ${rebuilt}`];
  }
}

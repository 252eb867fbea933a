// The run, as data.go describes it, with indices turned into references.
const run = JSON.parse(document.getElementById("data").textContent);
const [classes, methods, versions, events] = [run.classes, run.methods, run.versions, run.events].map(list => list ?? []);
const stringAt = index => run.strings[index];
/** Returns an entry of the string table without the packages of the classes that it names. */
const shortStringAt = index => stringAt(index).replace(/(^| )(?:[a-z]\w*\.)+/g, "$1");

/** Splits a flat list of numbers into records of the given width. */
const records = (flat, width) => Array.from({length: (flat?.length ?? 0) / width}, (_, i) => flat.slice(i * width, (i + 1) * width));

const isClassEvent = e => ["load", "join"].includes(e.kind);
const isFailure = e => ["break", "trap", "evict"].includes(e.kind);

for (const c of classes) {
  c.super = classes[c.super];
  c.interfaces = (c.interfaces ?? []).map(i => classes[i]);
  c.simpleName = c.name.slice(c.name.lastIndexOf(".") + 1);
  c.assumptions = [];
}
methods.forEach((m, index) => {
  m.class = classes[m.class];
  Object.assign(m, {index, label: `${m.class.simpleName}::${m.name}`, versions: [], failure: 0});
});
for (const v of versions) {
  v.method = methods[v.method];
  v.method.versions.push(v);
  v.label = `${v.compiler} #${v.id}${v.osr === undefined ? "" : " OSR"}`;
  v.events = [];
  for (const a of v.assumptions ??= []) {
    a.version = v;
    (a.context = classes[a.context]).assumptions.push(a);
  }
}
events.forEach((e, index) => {
  Object.assign(e, {index, class: classes[e.class], version: versions[e.version]});
  e.version?.events.push(e);
  if (e.kind === "load") e.class.loaded ??= e;
  if (e.kind === "join") e.class.joined ??= e;
  if (e.kind === "compile") e.version.compiled = e;
  if (e.kind === "retire") e.version.retired = e;
  if (e.kind === "break") e.assumption = Object.assign(e.version.assumptions.find(a => a.text === e.failed) ?? {}, {broken: e});
  if (isFailure(e) && !e.version.failure) {
    e.version.failure = e;
    e.version.method.failure++;
  }
});

/** The compiled methods, those with the most failures first. */
const ranked = methods.filter(m => m.versions.length > 0)
  .sort((a, b) => b.failure - a.failure || b.versions.length - a.versions.length || a.index - b.index);

/** Returns the bytecode positions of a scope, innermost first. */
function framesOf(scope) {
  const frames = [];
  for (let s = run.scopes?.[scope]; s; s = run.scopes[s[2]]) frames.push({method: methods[s[0]], bci: s[1]});
  return frames;
}

/** Returns where a frame was deoptimized: at its guard, or else where it resumes. */
const siteOf = e => framesOf(e.site ?? e.scope)[0];

/** Names what has broken an assumption: a new class, or a new method or value in the class itself. */
const describeWitness = e => e.class === e.assumption.context ? `a change to ${e.class.simpleName}` : e.class.simpleName;

function bytecodesOf(m) {
  return m.decoded ??= records(m.bytecodes, 4).map(([bci, line, op, operands]) => ({bci, line, op: stringAt(op), operands: stringAt(operands)}));
}

/** Returns the source line of a place, or 0. A method's entry counts as its first bytecode. */
function lineOf({method, bci}) {
  method.lines ??= new Map(bytecodesOf(method).map(b => [b.bci, b.line]));
  return method.lines.get(Math.max(bci, 0)) ?? 0;
}

function callsOf(v) {
  const callers = [v.method];
  return records(v.inlining, 6).map(([depth, bci, callee, inlined, reason, profile]) => {
    callers[depth + 1] = methods[callee];
    return {depth, site: {method: callers[depth], bci}, callee: methods[callee], inlined, reason: stringAt(reason), profile: shortStringAt(profile)};
  });
}

/** Decodes a listing. A note is on the last instruction of a bytecode, and covers those before it. */
function instructionsOf({instructions, notes, sections}) {
  const list = [], containing = [];
  for (const [size, text] of records(instructions, 2)) {
    list.push({offset: containing.length, text: stringAt(text), remarks: [], sections: []});
    for (let i = 0; i < size; i++) containing.push(list.at(-1));
  }
  for (const [offset, , name] of sections ?? []) containing[offset]?.sections.push(stringAt(name));
  for (const [offset, scope, remark] of notes ?? []) {
    if (scope >= 0 && containing[offset]) containing[offset].frames = framesOf(scope);
    if (remark >= 0) containing[offset]?.remarks.push(stringAt(remark));
  }
  list.reduceRight((following, instruction) => {
    instruction.frames ??= /^(jmp|ret)/.test(instruction.text) ? [] : following;
    return instruction.sections.length > 0 ? [] : instruction.frames;
  }, []);
  return list;
}

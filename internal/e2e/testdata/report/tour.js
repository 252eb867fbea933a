// Uses the report of the foobar lesson as a reader would, and notes what is on the screen.
{
  const seen = {};
  const all = selector => [...document.querySelectorAll(selector)];
  const texts = selector => all(selector).map(e => [...e.childNodes].map(n => n.textContent).join(" ").replace(/ (c\d )?#\d+/g, "").replace(/\s+/g, " ").trim());
  const click = (selector, text) => all(selector).find(e => e.textContent.includes(text)).click();
  const press = key => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  const mnemonics = selector => texts(selector).filter(text => /^[0-9a-f]{3} /.test(text)).map(text => text.split(" ")[1]);
  try {
    seen["opens at"] = texts("#events .on .chip");
    seen["failed speculation"] = texts("#hierarchy s");
    press("ArrowLeft");
    seen["before that"] = texts("#events .on .chip");
    seen["valid speculation"] = texts("#hierarchy .assumed .c2.tinted");

    click("nav button", "Methods");
    const search = document.querySelector("#method-search");
    search.value = "calltest::callOn";
    search.dispatchEvent(new Event("input"));
    seen["found"] = texts("#method-list code");
    search.value = "";
    search.dispatchEvent(new Event("input"));
    all("#method-list .row")[0].click();

    seen["guards"] = all(".assembly").map(pane => String(pane.textContent.includes("class_check")));
    click(".source .row", "return f.function()");
    seen["bytecodes of the line"] = texts(".bytecode .on").map(text => text.split(" ")[1]);
    click(".inlining .row", "Foo::function");
    seen["callee"] = texts(".source h2");
    click(".bytecode .row", "iadd");
    seen["line of iadd"] = texts(".source .on");
    seen["code of iadd"] = mnemonics(".assembly .on").map(mnemonic => mnemonic.replace(/^(lea|inc|add).*/, "an addition"));
    click(".assembly .row", "class_check");
    seen["bytecode of the guard"] = texts(".bytecode .on");
    seen["markup in the source"] = texts(".source .row").filter(text => text.includes("<"));
    seen["images"] = texts("img");
  } catch (error) {
    seen["error"] = [error.stack];
  }
  document.documentElement.textContent = "seen:" + encodeURIComponent(JSON.stringify(seen)) + ":";
}

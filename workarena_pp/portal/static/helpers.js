// What the other scripts share. These are declarations, so they hold throughout the bundle.
function create(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// Sets a select as its user would.
function setOption(select, option) {
  if (option.selected) return;
  option.selected = true;
  for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true }));
}

// The keys of a text box with a list of options under it.
function moveInList(input, event, close) {
  const list = input.parentElement.querySelector("[role=listbox]");
  if (!list) return;
  const options = [...list.querySelectorAll("[role=option]:not([aria-disabled])")];
  const at = options.findIndex((option) => option.ariaSelected === "true");
  if (options.length && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
    const next = event.key === "ArrowDown" ? (at + 1) % options.length : (at < 1 ? options.length : at) - 1;
    options.forEach((option, index) => (option.ariaSelected = index === next));
    options[next].scrollIntoView({ block: "nearest" });
  } else if (event.key === "Enter") options[Math.max(at, 0)]?.click();
  else if (event.key === "Escape") close();
  else if (event.key === "Tab") {
    options[at]?.click();
    // A long list would be the next stop, and the choice may have moved the focus on already.
    list.remove();
    if (document.activeElement === input) return;
  } else return;
  event.preventDefault();
}

// How a skin makes a plain control its own: `change` is called once for each match, now or when it is added.
function enhance(selector, change) {
  const changed = new WeakSet();
  const changeNew = (isAdded) => {
    for (const element of document.querySelectorAll(selector)) {
      if (changed.has(element)) continue;
      changed.add(element);
      change(element, isAdded);
    }
  };
  changeNew(false);
  new MutationObserver(() => changeNew(true)).observe(document.body, { childList: true, subtree: true });
}

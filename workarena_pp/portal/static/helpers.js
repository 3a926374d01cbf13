// What the other scripts share. These are declarations, so they hold throughout the bundle.
function create(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// The keys of a text box with a list of options under it.
function moveInList(input, event, close) {
  const options = [...input.parentElement.querySelectorAll("[role=option]:not([aria-disabled])")];
  if (!options.length) return;
  const at = options.findIndex((option) => option.ariaSelected === "true");
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    const next = event.key === "ArrowDown" ? (at + 1) % options.length : (at < 1 ? options.length : at) - 1;
    options.forEach((option, index) => (option.ariaSelected = index === next));
    options[next].scrollIntoView({ block: "nearest" });
  } else if (event.key === "Enter") options[Math.max(at, 0)].click();
  else if (event.key === "Escape") close();
  else return;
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

// Tells whether a document around the main content, such as the menu, may have changed since it was observed.

const birth = Math.random();
let changes = 0;
let lastState = [];
const noteChange = () => changes++;

// The title follows the main content, and is only in the tree's root, which is read anew.
const isTitle = ({ target }) => target.nodeName === "TITLE";
const contentWatcher = new MutationObserver((records) => records.every(isTitle) || noteChange());
function watchContent() {
  noteChange();
  contentWatcher.observe(document, { subtree: true, childList: true, characterData: true });
}
watchContent();
// A frame's first page can take over the window of the empty document before it, and this script does not run again.
addEventListener("DOMContentLoaded", watchContent);
for (const type of ["focusin", "focusout", "input", "mouseover", "resize", "scroll", "toggle"]) {
  addEventListener(type, noteChange, { capture: true, passive: true });
}

// An edition is a text that differs after any change to this document or one around it.
// The main content, which most steps change, has none.
tools.edition = () => {
  const outer = frameElement ? parent[TOOLS].edition() : "";
  if (outer === null || location.origin !== ORIGIN || document.querySelector("main")) return null;
  // A script can change these with no event.
  const state = [document.activeElement, ...controls().map((control) => control[valueName(control)])];
  if (state.some((each, index) => each !== lastState[index])) noteChange();
  lastState = state;
  return `${outer} ${birth} ${changes}`;
};

// All that the root of the accessibility tree says.
tools.root = () => [document.title, location.href, document.hasFocus()];

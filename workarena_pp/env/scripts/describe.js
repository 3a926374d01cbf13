// Describes a tab's documents for a snapshot, and makes freshly loaded and marked ones as they were described.

const everything = () => [...document.querySelectorAll("*")];
const controls = () => [...document.querySelectorAll("input:not([type=file]), select, textarea")];
const valueName = (control) =>
  control.matches("select") ? "selectedIndex" : control.matches("[type=checkbox], [type=radio]") ? "checked" : "value";

let asLoaded = null;
let loadedAt = null;
const scrolled = new Set();
const firstAttributes = new Map();

function noteAttributes(records) {
  noteChange();
  for (const { target, attributeName, oldValue } of records) {
    firstAttributes.set(target, { [attributeName]: oldValue, ...firstAttributes.get(target) });
  }
}
const watcher = new MutationObserver(noteAttributes);
const watch = () => watcher.observe(document, { subtree: true, attributeOldValue: true });

function noteLoading() {
  asLoaded = { elements: everything(), text: document.body?.textContent };
  loadedAt = null;
  watch();
}
// A frame's first page takes over the window of the empty document before it, and so this script's state.
addEventListener("DOMContentLoaded", noteLoading);
if (document.readyState !== "loading") noteLoading();
addEventListener("scroll", ({ target }) => scrolled.add(target.scrollingElement ?? target), { capture: true });

// Whether loading the address again gives these elements, with all else that matters in attributes and values.
const isPlain = (elements) =>
  (location.origin === ORIGIN || location.href === "about:blank") &&
  location.href.length <= LONGEST_URL &&
  !window.opener &&
  elements.length === asLoaded?.elements.length &&
  elements.every((element, index) => element === asLoaded.elements[index]) &&
  document.body?.textContent === asLoaded.text &&
  !document.querySelector("[data-posted], dialog[open]") &&
  ![...document.querySelectorAll("input")].some((input) => input.files?.length || input.validity.badInput);

// Chromium leaves a checkbox's label out of the accessibility tree once it has been hidden and shown again.
const hidesLabels = (element, name) => name === "hidden" && element?.querySelector("label");

// Describes the document, or returns null unless it and its frames are plain. `now` stands for the portal's rows and session.
tools.describe = (now) => {
  const elements = everything();
  // If it changed before it was first marked, a fresh copy would get other bids.
  if (!loadedAt && !isPlain(elements)) asLoaded = null;
  loadedAt ??= now;
  const frames = frameElements().map((frame) => toolsOf(frame)?.describe(now));
  if (!isPlain(elements) || !frames.every(Boolean)) return null;
  const at = (element) => elements.indexOf(element);
  const inPage = (entries) => entries.filter(([index]) => index >= 0).sort();
  const focused = document.querySelector(":focus");
  const attributes = [...firstAttributes].flatMap(([element, first]) =>
    Object.keys(first)
      .filter((name) => element.getAttribute(name) !== first[name] || hidesLabels(element, name))
      .map((name) => [at(element), name, element.getAttribute(name)]),
  );
  const scrolling = [...scrolled].map((element) => [at(element), element.scrollLeft, element.scrollTop]);
  return {
    name: frameElement?.name ?? "",
    url: location.href,
    loaded_at: loadedAt,
    next_bid: window[BID_COUNTER] ?? 0,
    attributes: inPage(attributes),
    values: controls().map((control) => control[valueName(control)]),
    focus: document.hasFocus() ? at(focused) : null,
    caret: focused?.selectionDirection ? [focused.selectionStart, focused.selectionEnd, focused.selectionDirection] : null,
    scrolling: inPage(scrolling.filter(([, left, top]) => left || top)),
    frames,
  };
};

// Both are done in one call, since a call costs more than either's work.
tools.unmarkAndDescribe = (now) => (tools.unmark(), tools.describe(now));

// In another viewport or browser some of it may not fit. The environment compares the outcome, and warns.
tools.restore = (described) => {
  const elements = everything();
  loadedAt = described.loaded_at;
  // The bids of elements that came and went stay taken.
  if (described.next_bid) window[BID_COUNTER] = described.next_bid;
  for (const [index, name, value] of described.attributes) {
    if (hidesLabels(elements[index], name)) Object.assign(elements[index], { hidden: true }).getClientRects();
    if (value === null) elements[index]?.removeAttribute(name);
    else elements[index]?.setAttribute(name, value);
  }
  controls().forEach((control, index) => {
    if (control[valueName(control)] !== described.values[index]) control[valueName(control)] = described.values[index];
  });
  const focused = elements[described.focus];
  document.activeElement?.blur();
  if (described.focus !== null) {
    window.focus();
    focused?.focus({ preventScroll: true });
  }
  if (described.caret) focused?.setSelectionRange?.(...described.caret);
  for (const [index, left, top] of described.scrolling) elements[index]?.scrollTo(left, top);
  frameElements().forEach((frame, index) => toolsOf(frame).restore(described.frames[index]));
};

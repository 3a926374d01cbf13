// Runs BrowserGym's marking script, `markFrame`, over all of a tab's frames in one call.
// It replaces some of the names that the script uses with ones that give the same outcome sooner.

// Whether this marking also finds each element's visibility and set-of-marks flag, which only the DOM snapshot carries.
let measures = true;

// The script waits for an IntersectionObserver by polling every 40 ms, and gives up after a second.
// With these two it goes on the moment the observer has reported.
let onObserved = () => {};
let stopWaiting = () => {};
addEventListener("pagehide", () => stopWaiting());

class IntersectionObserver extends window.IntersectionObserver {
  constructor(callback, options) {
    super((entries) => {
      callback(entries);
      onObserved();
    }, options);
  }

  observe(element) {
    if (measures) super.observe(element);
  }
}

function until(condition) {
  return new Promise((resolve) => {
    if (!measures) return resolve();
    stopWaiting = resolve;
    onObserved = () => condition() && resolve();
    onObserved();
    // A document that is not drawn is never observed, and its elements rightly stay at visibility 0.
    if (document.hidden || frameElement?.checkVisibility() === false) setTimeout(resolve, 100);
  });
}

// It tests a click on every element, though it flags none below a certain size. Most of a menu is hidden, and has none.
const testClick = whoCapturesCenterClick;
whoCapturesCenterClick = (element) => {
  const box = measures && element.getBoundingClientRect();
  return box && (box.right - box.left) * (box.bottom - box.top) >= SMALLEST_MARK ? testClick(element) : "nobody";
};

const frameElements = () => [...document.querySelectorAll("iframe, frame")];

const toolsOf = (frame) => frame.contentDocument?.defaultView[TOOLS];

tools.reachesAllFrames = () => frameElements().every((frame) => toolsOf(frame)?.reachesAllFrames());

let isMarked = false;

// Marking hands out bids before it first waits, so child frames can start at once and share one rendering.
// Gives each document's frame name, edition and root. One of a `known` edition needs marks only for the DOM snapshot.
tools.markFrames = async (frameBid, tagsToMark, withDom, known) => {
  if (isMarked) unmarkFrame(); // An observation that was given up has left its marks.
  const edition = tools.edition();
  measures = withDom;
  isMarked = withDom || !known.includes(edition);
  if (isMarked) watcher.disconnect(); // Marking writes to every element, and is no change that a snapshot needs.
  const [, ...inner] = await Promise.all([
    isMarked && markFrame([frameBid, BID, tagsToMark]),
    ...frameElements().map((frame) => toolsOf(frame).markFrames(frame.getAttribute(BID), tagsToMark, withDom, known)),
  ]);
  return [{ name: window.name, edition, root: tools.root() }, ...inner.flat()];
};

// The marks must not stay. What Chromium makes of a label depends on whether it was marked when it came into view.
tools.unmark = () => {
  if (isMarked) unmarkFrame();
  isMarked = false;
  watch();
  for (const frame of frameElements()) toolsOf(frame)?.unmark();
};

tools.focusedBid = () => {
  let element = document.activeElement;
  while (element?.shadowRoot) element = element.shadowRoot.activeElement;
  if (!element) return null;
  return toolsOf(element)?.focusedBid() ?? element.getAttribute(BID) ?? "";
};

tools.mark = async (tagsToMark, withDom, known) => {
  if (!tools.reachesAllFrames()) return null;
  const documents = await tools.markFrames("", tagsToMark, withDom, known);
  return { focusedBid: tools.focusedBid() ?? "", title: document.title, documents };
};

// Runs BrowserGym's marking scripts, `markFrame` and `unmarkFrame`, over all of a tab's frames in one call.

// Marking waits for an IntersectionObserver by polling every 40 ms, and gives up after a second. These two
// take the place of the names it uses, so that it goes on the moment the observer has reported.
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
}

function until(condition) {
  return new Promise((resolve) => {
    stopWaiting = resolve;
    onObserved = () => condition() && resolve();
    onObserved();
    // A document that is not drawn is never observed, and its elements rightly stay at visibility 0.
    if (document.hidden || frameElement?.checkVisibility() === false) setTimeout(resolve, 100);
  });
}

const frameElements = () => [...document.querySelectorAll("iframe, frame")];

const toolsOf = (frame) => frame.contentDocument?.defaultView[TOOLS];

tools.reachesAllFrames = () => frameElements().every((frame) => toolsOf(frame)?.reachesAllFrames());

// Marking hands out bids before it first waits, so child frames can start at once and share one rendering.
tools.markFrames = (frameBid, tagsToMark) => {
  watcher.disconnect(); // Marking writes to every element, and is no change that a snapshot needs.
  return Promise.all([
    markFrame([frameBid, BID, tagsToMark]),
    ...frameElements().map((frame) => toolsOf(frame).markFrames(frame.getAttribute(BID), tagsToMark)),
  ]);
};

tools.focusedBid = () => {
  let element = document.activeElement;
  while (element?.shadowRoot) element = element.shadowRoot.activeElement;
  if (!element) return null;
  return toolsOf(element)?.focusedBid() ?? element.getAttribute(BID) ?? "";
};

tools.mark = async (tagsToMark) => {
  if (!tools.reachesAllFrames()) return null;
  await tools.markFrames("", tagsToMark);
  return { focusedBid: tools.focusedBid() ?? "", title: document.title };
};

tools.unmark = () => {
  unmarkFrame();
  watch();
  for (const frame of frameElements()) toolsOf(frame)?.unmark();
};

// Knowing when a tab has come to rest, and which tab was used last.

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// A hidden tab draws no frames.
const nextFrame = () => (document.hidden ? pause(20) : new Promise(requestAnimationFrame));

const isIdle = () => (window.portalIsIdle ? window.portalIsIdle() : document.readyState === "complete");

// Whether the tab became idle within about half a second of its own running time.
tools.settle = async (frames) => {
  for (let frame = 0; frame < frames; frame++) await nextFrame();
  for (let polls = 0; polls < 125 && !isIdle(); polls++) await pause(4);
  return isIdle();
};

tools.stay = () => {
  window.portalStays?.();
  for (const frame of frameElements()) toolsOf(frame)?.stay();
};

tools.ifIdle = (name, ...rest) => (isIdle() ? tools[name](...rest) : "busy");

// BrowserGym's active tab is the last to load or get input; its tab actions announce one with "pageshow".
tools.usedAt = Date.now();
tools.lastUsed = () => tools.usedAt;
tools.setLastUsed = (time) => (tools.usedAt = time);
for (const type of ["pageshow", "mousemove", "mousedown", "wheel", "keydown", "input", "focusin"]) {
  addEventListener(
    type,
    () => {
      try {
        top[TOOLS].usedAt = Date.now();
      } catch {
        // A frame of another origin cannot reach the top.
      }
    },
    { capture: true, passive: true },
  );
}

// Lets the environment wait for the page to finish instead of sleeping.
(() => {
  let requests = 0;
  let leaving = false;

  window.portalIsIdle = () =>
    document.readyState === "complete" &&
    requests === 0 &&
    !leaving &&
    !window.closed &&
    Array.from(window.frames, (frame) => frame).every((frame) => {
      try {
        return frame.portalIsIdle?.() ?? frame.document.readyState === "complete";
      } catch {
        return true; // The browser's own error page, which belongs to another origin.
      }
    });

  // The page is busy until `handle` has dealt with the response.
  window.portalFetch = async (address, options, handle) => {
    requests++;
    try {
      await handle(await fetch(address, options));
    } finally {
      requests--;
    }
  };

  addEventListener("beforeunload", () => (leaving = true));
  // A form starts its navigation only in a later task.
  addEventListener("submit", (event) => (leaving ||= !event.defaultPrevented));
  // Only the browser knows when leaving came to nothing, as with a download; the environment then says so.
  window.portalStays = () => (leaving = false);
  addEventListener("pageshow", portalStays);
})();

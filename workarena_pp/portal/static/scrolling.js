// The page scrolls wherever the pointer or the focus is, as it would if it were not a pane beside a header and a menu.
(() => {
  const scrolls = (element) =>
    element.scrollHeight > element.clientHeight &&
    (element === document.documentElement || /auto|scroll/.test(getComputedStyle(element).overflowY));
  const scrollerAround = (element) => element && (scrolls(element) ? element : scrollerAround(element.parentElement));

  const pane = () => {
    if (document.querySelector("dialog[open]")) return null;
    const content = document.querySelector("main") ? window : (frames.content ?? parent.frames.content);
    return content?.document.querySelector("main");
  };

  const openList = () => [...document.querySelectorAll("[role=listbox]")].find(scrolls);
  const canMove = (element, by) =>
    by < 0 ? element.scrollTop > 0 : element.scrollTop + element.clientHeight < element.scrollHeight - 1;

  addEventListener(
    "wheel",
    (event) => {
      if (event.ctrlKey) return;
      // The pointer that opened a long list is still on its control.
      const list = openList();
      if (list && (canMove(list, event.deltaY) || list.matches("drop-down"))) {
        event.preventDefault();
        list.scrollBy(0, event.deltaY);
      } else if (!scrollerAround(event.target)) {
        // Sideways, the browser already moves whatever is too wide under the pointer.
        pane()?.scrollBy(event.target.closest("main") ? 0 : event.deltaX, event.deltaY);
      }
    },
    { passive: false },
  );

  addEventListener("keydown", (event) => {
    const { target, key } = event;
    const isTaken = target.matches("input, textarea, select") || (key === " " && target.matches("button"));
    const page = !isTaken && !event.altKey && !scrollerAround(target) && pane();
    if (!page) return;
    const [line, screen, whole] = [40, page.clientHeight * 0.875, page.scrollHeight];
    const by = { ArrowDown: line, ArrowUp: -line, PageDown: screen, PageUp: -screen, End: whole, Home: -whole };
    by[" "] = event.shiftKey ? -screen : screen;
    if (!(key in by)) return;
    event.preventDefault();
    page.scrollBy(0, by[key]);
  });
})();

// Where on the screenshot an element can be clicked, or else what must be done first. It changes nothing.
([bid, option]) => {
  const SMALLEST = 24; // Of a clipped element, so many pixels must show.
  const MARGIN = 2; // A point on the grid is not quite the pixel that it stands for.
  const UNREAD = 40; // Less than this out of view is padding.

  const documents = (root) => [root, ...[...root.querySelectorAll("iframe, frame")].flatMap((frame) => documents(frame.contentDocument))];
  const find = (selector) => documents(document).map((each) => each.querySelector(selector)).find(Boolean);
  const frameOf = (element) => element.ownerDocument.defaultView.frameElement;
  const styleOf = (element) => element.ownerDocument.defaultView.getComputedStyle(element);

  // Boxes are [left, top, right, bottom] in the screenshot, so that axis 0 is x and axis 1 is y.
  const originOf = (frame) => (frame ? [boxOf(frame)[0] + frame.clientLeft, boxOf(frame)[1] + frame.clientTop] : [0, 0]);
  const boxOf = (element, { left, top, right, bottom } = element.getClientRects()[0] ?? element.getBoundingClientRect()) => {
    const [x, y] = originOf(frameOf(element));
    return [left + x, top + y, right + x, bottom + y];
  };
  const overlap = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
  const size = (box, axis) => box[axis + 2] - box[axis];
  const middle = (box, axis) => (box[axis] + box[axis + 2]) / 2;

  const isRoot = (element) => element === element.ownerDocument.documentElement;
  const windowOf = (pane) => {
    const [left, top] = isRoot(pane) ? originOf(frameOf(pane)) : boxOf(pane);
    return [left, top, left + pane.clientWidth, top + pane.clientHeight];
  };
  // What clips an element, the innermost first.
  const panesAround = (element) => {
    if (isRoot(element)) return frameOf(element) ? panesAround(frameOf(element)) : [];
    const parent = styleOf(element).position === "fixed" ? element.ownerDocument.documentElement : element.parentElement;
    const clips = isRoot(parent) || (parent.tagName !== "BODY" && styleOf(parent).overflowY !== "visible");
    return [...(clips ? [parent] : []), ...panesAround(parent)];
  };
  const shownPart = (box, panes) => panes.map(windowOf).reduce(overlap, box);
  const roomToScroll = (pane, axis, by) => {
    if (!isRoot(pane) && !/auto|scroll/.test(styleOf(pane)[axis ? "overflowY" : "overflowX"])) return 0;
    const [at, hidden] = axis ? [pane.scrollTop, pane.scrollHeight - pane.clientHeight] : [pane.scrollLeft, pane.scrollWidth - pane.clientWidth];
    return Math.floor(by < 0 ? at : hidden - at);
  };

  const elementAt = (x, y, root = document) => {
    const [left, top] = originOf(root.defaultView.frameElement);
    const element = root.elementFromPoint(x - left, y - top);
    return element?.contentDocument ? elementAt(x, y, element.contentDocument) : element;
  };
  const pointIn = (box, fits, shares = [0.5, 0.3, 0.7, 0.1, 0.9]) =>
    shares
      .flatMap((down) => shares.map((right) => [box[0] + size(box, 0) * right, box[1] + size(box, 1) * down].map(Math.round)))
      .find(([x, y]) => [-MARGIN, MARGIN].every((by) => [elementAt(x + by, y + by)].some((hit) => hit && fits(hit))));

  // The wheel moves the innermost pane under the pointer that can go that way.
  const wheel = (pane, axis, by) => {
    const part = shownPart(windowOf(pane), panesAround(pane));
    const moved = (element) => [element, ...panesAround(element)].find((each) => roomToScroll(each, axis, by) > 0);
    const point = pointIn(part, (element) => moved(element) === pane);
    return point && { point, axis, by, room: size(part, axis) };
  };

  const list = find("[role=listbox]");
  const chooser = find("file-chooser");
  if (!bid) {
    const pane = find("main");
    if (!pane || list || chooser || find("dialog[open]")) return {};
    const part = shownPart(windowOf(pane), panesAround(pane));
    // Off the middle, where it scrolls to a target, so that an action shows whether it was for reading.
    const point = pointIn(part, (element) => !element.closest("textarea"), [0.6, 0.8, 0.2]);
    const way = (axis, by) => roomToScroll(pane, axis, by) > UNREAD && { point, axis, by, room: size(part, axis) };
    return point ? { point, down: way(1, 1), right: way(0, 1), up: way(1, -1) } : {};
  }

  const control = find(`[bid="${bid}"]`);
  if (!control) return {};
  const choices = control.type === "file" ? chooser?.querySelector("file-list") : control.nextElementSibling?.closest("drop-down");
  const row = option !== null && choices && [...choices.children].find((each) => each.textContent.trim() === option);
  const target = row || control;

  const [box, panes] = [boxOf(target), panesAround(target)];
  const part = shownPart(box, panes);
  const axis = [1, 0].find((each) => size(part, each) < Math.min(size(box, each) - 1, SMALLEST));
  if (axis !== undefined) {
    if (chooser && !row) return { cover: "chooser" };
    if (list && !list.contains(target)) return { cover: "list" };
    for (const pane of panes) {
      const view = shownPart(windowOf(pane), panesAround(pane));
      const by = middle(box, axis) - middle(view, axis);
      const scroll = size(view, axis) > 0 && roomToScroll(pane, axis, by) > 0 && wheel(pane, axis, by);
      if (scroll) return { scroll };
    }
  }
  const point = size(part, 0) > 0 && size(part, 1) > 0 && pointIn(part, (element) => target.contains(element));
  if (!point) return { cover: chooser ? "chooser" : list ? "list" : "other" };

  const { ownerDocument: root, value, selectionStart, selectionEnd } = control;
  return {
    point,
    isRow: Boolean(row),
    hasFocus: root.hasFocus() && root.activeElement === control,
    isEmpty: !value,
    isSelected: selectionStart === 0 && selectionEnd === value?.length,
    hasLines: control.tagName === "TEXTAREA",
  };
}

// The plain cases of click, fill and select_option, with the effect that Playwright's have.
// Each returns null if the case is not plain, and Playwright then does the work or words the error.

const TEXT_INPUTS = new Set(["text", "search", "email", "password", "tel", "url"]);

tools.find = (bid) => {
  const element = document.querySelector(`[${BID}="${CSS.escape(bid)}"]`);
  if (element) return element;
  for (const frame of frameElements()) {
    const inside = bid.startsWith(frame.getAttribute(BID)) && toolsOf(frame)?.find(bid);
    if (inside) return inside;
  }
  return null;
};

function findUsable(bid) {
  const element = tools.find(bid);
  if (!element?.checkVisibility({ visibilityProperty: true })) return null;
  if (element.closest(":disabled:not(fieldset)") || element.matches(":disabled")) return null;
  if (element.closest("label")?.control?.disabled) return null;
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 ? element : null;
}

// Where the element's document starts within the tab, if no frame on the way is padded or transformed.
function frameChain(element) {
  const frame = element.ownerDocument.defaultView.frameElement;
  if (!frame) return [{ element, left: 0, top: 0 }];
  const style = getComputedStyle(frame);
  const outer = style.transform === "none" && style.padding === "0px" && frameChain(frame);
  if (!outer) return null;
  const box = frame.getBoundingClientRect();
  const left = outer[0].left + box.left + frame.clientLeft;
  return [{ element, left, top: outer[0].top + box.top + frame.clientTop }, ...outer];
}

tools.pointToClick = (bid) => {
  const element = findUsable(bid);
  if (!element) return null;
  element.scrollIntoViewIfNeeded(true);
  const chain = frameChain(element);
  if (!chain) return null;
  const span = (from, to, offset, limit) => [from, to].map((at) => Math.min(Math.max(at + offset, 0), limit));
  for (const box of element.getClientRects()) {
    const [x1, x2] = span(box.left, box.right, chain[0].left, innerWidth);
    const [y1, y2] = span(box.top, box.bottom, chain[0].top, innerHeight);
    if ((x2 - x1) * (y2 - y1) < 1) continue;
    const [x, y] = [(x1 + x2) / 2, (y1 + y2) / 2];
    const isHit = ({ element, left, top }) =>
      element.contains(element.ownerDocument.elementFromPoint(x - left, y - top));
    return chain.every(isHit) ? { x, y } : null;
  }
  return null;
};

tools.selectText = (bid) => {
  const field = findUsable(bid);
  const takesText = field?.tagName === "TEXTAREA" || (field?.tagName === "INPUT" && TEXT_INPUTS.has(field.type));
  if (!takesText || field.readOnly) return null;
  if (field.tagName === "INPUT") field.select();
  else field.setSelectionRange(0, field.value.length);
  field.focus();
  return true;
};

tools.selectOption = (bid, wanted) => {
  const select = findUsable(bid);
  if (select?.tagName !== "SELECT") return null;
  const option = [...select.options].find(({ value, label }) => value === wanted || label === wanted);
  if (!option) return null;
  select.selectedIndex = option.index;
  const { Event } = select.ownerDocument.defaultView;
  select.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  select.dispatchEvent(new Event("change", { bubbles: true }));
  return [option.value];
};

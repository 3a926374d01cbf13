// A select's list, drawn in the page. The browser's own is in no screenshot, and clicks fall through it.
// Its tags are not HTML's, so BrowserGym gives them no bids and opening a list moves no later bid.
(() => {
  const MARGIN = 4;
  const TALLEST = 400;
  // How long the browser goes on adding to what was typed into a closed select.
  const TYPING_MILLISECONDS = 1000;
  const STEPS = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity };

  class DropDown {
    typed = "";

    constructor(select) {
      this.select = select;
      this.usable = [...select.options].filter((option) => !option.disabled);
      this.list = create("drop-down", { role: "listbox", ariaLabel: "Choices" });
      for (const option of select.options) {
        const row = create("drop-down-row", { role: "option", textContent: option.label });
        if (option.disabled) row.ariaDisabled = true;
        else row.onclick = () => this.choose(option);
        this.list.append(row);
      }
      // Keeps the focus in the select, whose blur would close the list before the click lands.
      this.list.onmousedown = (event) => event.preventDefault();
      select.after(this.list);
      this.place();
      this.highlight(select.selectedOptions[0]);
    }

    // Below the select, unless it is cut short there and has more room above.
    place() {
      const { style } = this.list;
      const box = this.select.getBoundingClientRect();
      const [above, below] = [box.top - MARGIN, innerHeight - box.bottom - MARGIN];
      const goesUp = below < Math.min(this.list.scrollHeight, TALLEST) && above > below;
      style.minWidth = `${box.width}px`;
      style.maxHeight = `${Math.min(goesUp ? above : below, TALLEST)}px`;
      style.top = `${goesUp ? box.top - this.list.offsetHeight : box.bottom}px`;
      style.left = `${Math.max(0, Math.min(box.left, innerWidth - this.list.offsetWidth))}px`;
    }

    highlight(option) {
      if (!option) return;
      this.highlighted = option;
      [...this.list.children].forEach((row, index) => (row.ariaSelected = index === option.index));
      this.list.children[option.index].scrollIntoView({ block: "nearest" });
    }

    choose(option = this.highlighted) {
      close();
      if (option) setOption(this.select, option);
    }

    // Returns whether the key was the list's to take.
    press(key, withAlt) {
      const at = this.usable.indexOf(this.highlighted);
      if (key.length === 1 && (key !== " " || this.typed)) this.type(key.toLowerCase(), at);
      else if (["Enter", "Tab", " ", "F4"].includes(key) || (withAlt && key in STEPS)) this.choose();
      else if (key === "Escape") close();
      else if (key in STEPS) {
        this.typed = "";
        this.highlight(this.usable[Math.max(0, Math.min(at + STEPS[key], this.usable.length - 1))]);
      } else return false;
      return key !== "Tab";
    }

    // A letter continues what was typed if some choice starts that way, and else starts anew. No clock is involved.
    type(letter, at) {
      const next = (start, from) =>
        [...this.usable.slice(from), ...this.usable].find(({ label }) => label.toLowerCase().startsWith(start));
      const continued = this.typed && next(this.typed + letter, at);
      this.typed = continued ? this.typed + letter : letter;
      this.highlight(continued || next(letter, at + 1));
    }
  }

  let open = null;
  let typedAt = -Infinity;

  const close = () => {
    open?.list.remove();
    open = null;
  };

  const onSelect = (type, handle) =>
    document.addEventListener(type, (event) => event.target.matches?.("select:enabled") && handle(event.target, event));

  onSelect("mousedown", (select, event) => {
    if (event.button !== 0) return;
    event.preventDefault();
    select.focus();
    if (open) close();
    else open = new DropDown(select);
  });

  onSelect("keydown", (select, event) => {
    const { key, altKey, timeStamp } = event;
    if (event.ctrlKey || event.metaKey) return;
    if (open) return open.press(key, altKey) && event.preventDefault();
    const isTyping = timeStamp - typedAt < TYPING_MILLISECONDS;
    // On a Mac the plain arrows open the browser's list too.
    const isArrow = ["ArrowDown", "ArrowUp"].includes(key) && (altKey || navigator.platform.startsWith("Mac"));
    if (isArrow || key === "Enter" || key === "F4" || (key === " " && !isTyping)) {
      event.preventDefault();
      open = new DropDown(select);
    } else if (key.length === 1) typedAt = timeStamp;
  });

  onSelect("focusout", () => (close(), (typedAt = -Infinity)));
  onSelect("input", close);
  for (const type of ["scroll", "resize"]) addEventListener(type, () => open?.place(), { capture: true });
})();

// Every select becomes a text box with a list. The hidden select still holds the value.
(() => {
  const openers = new WeakMap();
  const startsRow = (select) => select.closest("#builder") && ["field", "sort"].includes(select.name);

  enhance("select", (select, isAdded) => {
    const input = create("input", { role: "combobox", ariaExpanded: false, ariaHasPopup: "listbox" });
    const box = create("span", { className: "lookup choice" });
    box.append(input);
    select.after(box);
    select.hidden = true;
    if (select.id) [input.id, select.id] = [select.id, `${select.id}-value`];

    const showValue = () => {
      const chosen = select.selectedOptions[0];
      input.value = chosen?.value ? chosen.label : "";
      for (const name of ["ariaLabel", "ariaRequired", "ariaInvalid"]) input[name] = select[name];
    };

    const close = () => {
      box.querySelector("[role=listbox]")?.remove();
      input.ariaExpanded = false;
    };

    const commit = (option) => {
      if (option.selected) return;
      option.selected = true;
      for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true }));
    };

    const choose = (option) => {
      commit(option);
      close();
      showValue();
      if (startsRow(select)) openers.get(box.nextElementSibling)();
    };

    const open = (typed = "") => {
      close();
      const list = create("div", { role: "listbox", ariaLabel: "Choices" });
      for (const option of select.options) {
        if (!option.label.toLowerCase().includes(typed)) continue;
        const shown = create("div", { role: "option", textContent: option.label });
        if (option.disabled) shown.ariaDisabled = true;
        else shown.onclick = () => choose(option);
        list.append(shown);
      }
      if (!list.firstChild) list.append(create("p", { textContent: "No matches" }));
      // Keeps the focus in the input, whose blur would close the list before the click lands.
      list.onmousedown = (event) => event.preventDefault();
      box.append(list);
      input.ariaExpanded = true;
    };

    input.onclick = () => (input.select(), open());
    input.onblur = () => (close(), showValue());
    input.oninput = () => {
      const typed = input.value.trim().toLowerCase();
      const matches = (option) => (option.value ? option.label.toLowerCase() : "") === typed;
      const named = [...select.options].find((option) => matches(option) && !option.disabled);
      const couldGoOn = [...select.options].some((each) => each !== named && each.label.toLowerCase().startsWith(typed));
      // While a longer choice is possible the typing must not be interrupted, but what it names already counts.
      if (named && !couldGoOn) return choose(named);
      if (named) commit(named);
      open(typed);
    };
    input.onkeydown = (event) => {
      if (event.key === "ArrowDown" && input.ariaExpanded === "false") open();
      else moveInList(input, event, () => (close(), showValue()));
    };

    openers.set(select, () => (input.focus(), open()));
    new MutationObserver(showValue).observe(select, { childList: true, attributes: true });
    new MutationObserver(() => select.isConnected || box.remove()).observe(select.parentElement, { childList: true });
    showValue();
    if (isAdded && startsRow(select)) openers.get(select)();
  });
})();

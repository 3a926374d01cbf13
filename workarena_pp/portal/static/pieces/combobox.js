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
    if (select.closest(".filter-bar")) input.placeholder = select.options[0].label;
    if (select.id) [input.id, select.id] = [select.id, `${select.id}-value`];

    // The text is left selected, so that typing replaces it.
    const showValue = () => {
      const chosen = select.selectedOptions[0];
      input.value = chosen?.value ? chosen.label : "";
      if (document.activeElement === input) input.select();
      for (const name of ["ariaLabel", "ariaRequired", "ariaInvalid"]) input[name] = select[name];
    };

    const close = () => {
      box.querySelector("[role=listbox]")?.remove();
      input.ariaExpanded = false;
    };

    const choose = (option) => {
      setOption(select, option);
      close();
      showValue();
      if (startsRow(select)) openers.get(box.nextElementSibling)();
    };

    const typedText = () => input.value.trim().toLowerCase();
    const offered = (typed) => [...select.options].filter(({ label }) => label.toLowerCase().includes(typed));
    const usable = (typed) => offered(typed).filter((option) => !option.disabled);
    const named = (typed) => usable(typed).find(({ value, label }) => (value && label.toLowerCase()) === typed);
    const starts = (option, typed) => option.label.toLowerCase().startsWith(typed);
    const likeliest = (typed) => named(typed) ?? usable(typed).find((each) => starts(each, typed)) ?? usable(typed)[0];

    // Enter and Tab take the highlighted choice: the present one, or the likeliest for what was typed.
    const open = (typed = "") => {
      close();
      const list = create("div", { role: "listbox", ariaLabel: "Choices" });
      const highlighted = typed ? likeliest(typed) : select.selectedOptions[0];
      for (const option of offered(typed)) {
        const shown = create("div", { role: "option", textContent: option.label });
        if (option.disabled) shown.ariaDisabled = true;
        else shown.onclick = () => choose(option);
        if (option === highlighted) shown.ariaSelected = true;
        list.append(shown);
      }
      // Keeps the focus in the input, whose blur would close the list before the click lands.
      if (list.firstChild) list.onmousedown = (event) => event.preventDefault();
      else list.append(create("p", { textContent: "No matches" }));
      box.append(list);
      const row = list.querySelector("[aria-selected]");
      if (row) list.scrollTop = row.offsetTop + row.offsetHeight - list.clientHeight;
      input.ariaExpanded = true;
    };

    input.onfocus = () => input.select();
    input.onclick = () => (input.select(), open());
    input.onblur = () => {
      const [only, another] = usable(typedText());
      if (typedText() && only && !another) setOption(select, only);
      close();
      showValue();
    };
    input.oninput = () => {
      const typed = typedText();
      const whole = named(typed);
      const couldGoOn = offered(typed).some((each) => each !== whole && starts(each, typed));
      // While a longer choice is possible the typing must not be interrupted, but what it names already counts.
      if (whole && !couldGoOn) return choose(whole);
      if (whole) setOption(select, whole);
      open(typed);
    };
    input.onkeydown = (event) => {
      if (["ArrowDown", "Enter"].includes(event.key) && input.ariaExpanded === "false") {
        event.preventDefault();
        if (event.key === "ArrowDown") open();
      } else moveInList(input, event, () => (close(), showValue()));
    };

    openers.set(select, () => (input.focus(), open()));
    // Not every attribute: each observation writes some, which would wipe out what is being typed.
    new MutationObserver(showValue).observe(select, { childList: true, attributeFilter: ["aria-label"] });
    new MutationObserver(() => select.isConnected || box.remove()).observe(select.parentElement, { childList: true });
    showValue();
    if (isAdded && startsRow(select)) openers.get(select)();
  });
})();

// Suggestions under any input with data-lookup="<table>".
(() => {
  let latest = 0;

  const close = (input) => {
    latest++;
    input.parentElement.querySelector("[role=listbox]")?.remove();
    input.setAttribute("aria-expanded", false);
  };

  const choose = (input, option) => {
    input.value = option.textContent;
    close(input);
  };

  const show = (input, names) => {
    close(input);
    const list = create("div", { role: "listbox", ariaLabel: "Suggestions" });
    for (const name of names) {
      const option = create("div", { role: "option", textContent: name });
      option.onclick = () => choose(input, option);
      list.append(option);
    }
    // Keeps the focus in the input, whose blur would close the list before the click lands.
    if (names.length) list.onmousedown = (event) => event.preventDefault();
    else list.append(create("p", { textContent: "No matches" }));
    input.after(list);
    input.setAttribute("aria-expanded", true);
  };

  const onLookup = (type, handle) =>
    document.addEventListener(type, (event) => event.target.dataset?.lookup && handle(event.target, event));

  onLookup("focusout", close);

  onLookup("input", (input) => {
    const typed = input.value.trim();
    if (!typed) return close(input);
    const mine = ++latest;
    portalFetch(`/api/suggest/${input.dataset.lookup}?${new URLSearchParams({ q: typed.slice(0, 200) })}`, {}, async (response) => {
      const names = await response.json();
      if (mine === latest) show(input, names);
    });
  });

  onLookup("keydown", (input, event) => moveInList(input, event, () => close(input)));
})();

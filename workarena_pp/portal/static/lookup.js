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
    const list = Object.assign(document.createElement("div"), { role: "listbox", ariaLabel: "Suggestions" });
    for (const name of names) {
      const option = Object.assign(document.createElement("div"), { role: "option", textContent: name });
      option.onclick = () => choose(input, option);
      list.append(option);
    }
    if (!names.length) list.append(Object.assign(document.createElement("p"), { textContent: "No matches" }));
    // Keeps the focus in the input, whose blur would close the list before the click lands.
    list.onmousedown = (event) => event.preventDefault();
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

  onLookup("keydown", (input, event) => {
    const options = [...input.parentElement.querySelectorAll("[role=option]")];
    if (!options.length) return;
    const at = options.findIndex((option) => option.ariaSelected === "true");
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const next = event.key === "ArrowDown" ? (at + 1) % options.length : (at < 1 ? options.length : at) - 1;
      options.forEach((option, index) => (option.ariaSelected = index === next));
    } else if (event.key === "Enter") choose(input, options[Math.max(at, 0)]);
    else if (event.key === "Escape") close(input);
    else return;
    event.preventDefault();
  });
})();
